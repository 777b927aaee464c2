#include "backends/opencl/opencl.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "backends/device/device.h"
#include "backends/opencl/dialect.h"
#include "backends/opencl/oclgrind.h"
#include "backends/scratch.h"

typedef struct {
    Device device; // `checks_bounds` if it is Oclgrind
    Arena arena;
    Scratch scratch;
    OpenclApi api;
    OclgrindLog log;
    void *chosen, *context, *queue, *program;
    const char *version, *extensions, *build_options;
} Session;

static bool check(Job *job, const char *action, int result, Verdict verdict) {
    return !result || job_fail(job, result == CL_OUT_OF_HOST_MEMORY ? VERDICT_INTERNAL : verdict,
                               "OpenCL cannot %s: error %d", action, result);
}

// NULL if the device has all that the program needs.
static const char *missing_feature(const Session *session) {
    const DeviceProgram *program = &session->device.program;
    if (program->uses_float64 && !strstr(session->extensions, "cl_khr_fp64"))
        return "float64";
    if (program->uses_wide_atomics && !strstr(session->extensions, "cl_khr_int64_base_atomics"))
        return "64-bit atomics";
    uint64_t room = opencl_number(&session->api, session->chosen, CL_DEVICE_MAX_PARAMETER_SIZE);
    for (int i = 0; i < program->kernel_count; i++) {
        const KernelParameters *parameters = &program->kernels[i].parameters;
        if (sizeof(int64_t) * (size_t)(parameters->element_count + parameters->scalar_count) > room)
            return "room for a kernel's parameters";
    }
    return NULL;
}

static void unload(Session *session) {
    if (session->program)
        session->api.clReleaseProgram(session->program);
    session->program = NULL;
}

static bool refuse_with_log(const Session *session, Job *job, int result) {
    const OpenclApi *api = &session->api;
    size_t size = 0;
    api->clGetProgramBuildInfo(session->program, session->chosen, CL_PROGRAM_BUILD_LOG, 0, NULL,
                               &size);
    char *log = arena_alloc(job->arena, size + 1);
    api->clGetProgramBuildInfo(session->program, session->chosen, CL_PROGRAM_BUILD_LOG, size, log,
                               NULL);
    return *log ? job_fail(job, VERDICT_ERROR, "%s", log)
                : check(job, "build the program", result, VERDICT_ERROR);
}

static bool build(void *handle, Job *job) {
    Session *session = handle;
    unload(session);
    if (missing_feature(session))
        return job_fail(job, VERDICT_UNSUPPORTED, "the device lacks %s", missing_feature(session));
    int result;
    session->program = session->api.clCreateProgramWithSource(
        session->context, 1, &session->device.program.text, NULL, &result);
    if (!check(job, "take the program", result, VERDICT_INTERNAL))
        return false;
    result = session->api.clBuildProgram(session->program, 1, &session->chosen,
                                         session->build_options, NULL, NULL);
    return !result || refuse_with_log(session, job, result);
}

static bool allocate(void *handle, Job *job, size_t size, DeviceBuffer *buffer) {
    const Session *session = handle;
    int result;
    buffer->handle =
        session->api.clCreateBuffer(session->context, CL_MEM_READ_WRITE, size, NULL, &result);
    return check(job, "make a buffer", result, VERDICT_INTERNAL);
}

static void release(void *handle, DeviceBuffer buffer) {
    ((const Session *)handle)->api.clReleaseMemObject(buffer.handle);
}

static bool write_buffer(void *handle, Job *job, DeviceBuffer to, const void *bytes, size_t size) {
    const Session *session = handle;
    int result = session->api.clEnqueueWriteBuffer(session->queue, to.handle, true, 0, size, bytes,
                                                   0, NULL, NULL);
    return check(job, "write a buffer", result, VERDICT_INTERNAL);
}

// Some drivers tell of a kernel's fault only here.
static bool read_buffer(void *handle, Job *job, DeviceBuffer from, void *bytes, size_t size) {
    const Session *session = handle;
    int result = session->api.clEnqueueReadBuffer(session->queue, from.handle, true, 0, size, bytes,
                                                  0, NULL, NULL);
    return check(job, "read a buffer", result, VERDICT_CRASH);
}

static bool launch(void *handle, Job *job, const DeviceLaunch *call) {
    Session *session = handle;
    const OpenclApi *api = &session->api;
    int result;
    void *kernel = api->clCreateKernel(session->program,
                                       session->device.program.kernels[call->kernel].name, &result);
    for (int i = 0; i < call->count && !result; i++)
        result = api->clSetKernelArg(kernel, (unsigned)i, call->sizes[i], call->arguments[i]);
    size_t group = THREADS_A_BLOCK, threads = call->blocks * group;
    if (!result)
        result = api->clEnqueueNDRangeKernel(session->queue, kernel, 1, NULL, &threads, &group, 0,
                                             NULL, NULL);
    if (!result)
        result = api->clFinish(session->queue);
    if (kernel)
        api->clReleaseKernel(kernel);
    return (!session->device.checks_bounds || oclgrind_check(&session->log, job)) &&
           check(job, "run a kernel", result, VERDICT_CRASH);
}

static const DeviceCalls CALLS = {&OPENCL_DIALECT, build,       allocate, release,
                                  write_buffer,    read_buffer, launch};

// PoCL would keep every program on the disk, and compile each kernel anew for each grid.
static bool load_system_driver(Session *session, Diagnostic *diagnostic) {
    if (!scratch_take(&session->arena, &session->scratch, diagnostic))
        return false;
    setenv("POCL_CACHE_DIR", session->scratch.path, 1);
    setenv("POCL_KERNEL_CACHE", "0", 1);
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
    return opencl_api_load(&session->api, (const char *[]){"libOpenCL.so.1", NULL}, diagnostic) ||
           diagnose(diagnostic, "there is no OpenCL (%s); on Debian, install pocl-opencl-icd",
                    diagnostic->message);
}

static void describe(Session *session) {
    const OpenclApi *api = &session->api;
    Arena *arena = &session->arena;
    session->version =
        arena_printf(arena, "%s, %s", opencl_text(api, arena, session->chosen, CL_DEVICE_NAME),
                     opencl_text(api, arena, session->chosen, CL_DRIVER_VERSION));
    session->extensions = opencl_text(api, arena, session->chosen, CL_DEVICE_EXTENSIONS);
    bool rounds = opencl_number(api, session->chosen, CL_DEVICE_SINGLE_FP_CONFIG) &
                  CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    session->build_options = rounds ? "-w -cl-fp32-correctly-rounded-divide-sqrt" : "-w";
}

static bool open_device(Session *session, const char *wanted, Diagnostic *diagnostic) {
    const OpenclApi *api = &session->api;
    session->device.checks_bounds = wanted && strcasecmp(wanted, "oclgrind") == 0;
    if (session->device.checks_bounds ? !oclgrind_load(&session->api, &session->log, diagnostic)
                                      : !load_system_driver(session, diagnostic))
        return false;
    session->chosen = opencl_find_device(api, &session->arena, wanted, diagnostic);
    if (!session->chosen)
        return false;
    describe(session);
    if (strstr(opencl_text(api, &session->arena, session->chosen, CL_DEVICE_PROFILE), "EMBEDDED"))
        return diagnose(diagnostic,
                        "%s has only OpenCL's embedded profile, which promises neither NaN nor "
                        "rounding to nearest; choose another with -b opencl:device=NAME",
                        session->version);
    int result;
    session->context = api->clCreateContext(NULL, 1, &session->chosen, NULL, NULL, &result);
    if (!result)
        session->queue = api->clCreateCommandQueue(session->context, session->chosen, 0, &result);
    return !result ||
           diagnose(diagnostic, "OpenCL cannot open %s: error %d", session->version, result);
}

static void opencl_close(void *handle) {
    Session *session = handle;
    unload(session);
    if (session->queue)
        session->api.clReleaseCommandQueue(session->queue);
    if (session->context)
        session->api.clReleaseContext(session->context);
    if (session->device.checks_bounds)
        close(session->log.file);
    scratch_give_back(&session->scratch);
    arena_free(&session->arena);
    device_close(&session->device);
}

static void *opencl_open(const BackendConfig *config, Diagnostic *diagnostic) {
    Session *session = driver_new_session(sizeof(Session), config, true, diagnostic);
    if (!session)
        return NULL;
    session->device.calls = &CALLS;
    if (open_device(session, backend_option(config, "device"), diagnostic))
        return session;
    opencl_close(session);
    return NULL;
}

static bool opencl_available(const BackendConfig *config, Diagnostic *diagnostic) {
    return device_available(&OPENCL_BACKEND, config, diagnostic);
}

static const char *opencl_version(void *handle) {
    return ((const Session *)handle)->version;
}

const Backend OPENCL_BACKEND = {
    .name = "opencl",
    .summary = "the included compiler; its kernels run on an OpenCL device, or in Oclgrind",
    .timeout_seconds = 120,
    .option_keys = (const char *const[]){"device", COMPILER_OPTION_KEYS, NULL},
    .takes_faults = true,
    .on_grid = true,
    .slow = true,
    .available = opencl_available,
    .open = opencl_open,
    .version = opencl_version,
    .layers = driver_layers,
    .compile = device_compile,
    .run = device_run,
    .close = opencl_close,
};
