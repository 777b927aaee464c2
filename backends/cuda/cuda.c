// Backend `cuda`: NVRTC compiles the CUDA text, and the driver API runs it on a GPU.
#include "backends/cuda/cuda.h"

#include <stdio.h>
#include <stdlib.h>

#include "backends/cuda/dialect.h"
#include "backends/cuda/driver_api.h"
#include "backends/cuda/nvrtc.h"
#include "backends/device/device.h"

typedef struct {
    Device device;
    CudaApi api;
    Nvrtc nvrtc;
    int capability;
    void *module;
    char version[256];
} Session;

// An error in a kernel spoils the context, and `crash` has the session replaced. Memory runs out
// because of the GPU's other users.
static bool check(const Session *session, Job *job, int result, Verdict verdict) {
    return !result || job_fail(job, result == CUDA_OUT_OF_MEMORY ? VERDICT_INTERNAL : verdict, "%s",
                               cuda_api_error(&session->api, result));
}

static void unload(Session *session) {
    if (session->module)
        session->api.cuModuleUnload(session->module);
    session->module = NULL;
}

static bool build(void *handle, Job *job) {
    Session *session = handle;
    unload(session);
    Diagnostic diagnostic;
    const void *cubin = nvrtc_compile(&session->nvrtc, job->arena, session->device.program.text,
                                      session->capability, &diagnostic);
    if (!cubin)
        return job_fail(job, VERDICT_ERROR, "%s", diagnostic.message);
    return check(session, job, session->api.cuModuleLoadData(&session->module, cubin),
                 VERDICT_ERROR);
}

static bool allocate(void *handle, Job *job, size_t size, DeviceBuffer *buffer) {
    const Session *session = handle;
    return check(session, job, session->api.cuMemAlloc_v2(&buffer->address, size),
                 VERDICT_INTERNAL);
}

static void release(void *handle, DeviceBuffer buffer) {
    ((const Session *)handle)->api.cuMemFree_v2(buffer.address);
}

static bool write_buffer(void *handle, Job *job, DeviceBuffer to, const void *bytes, size_t size) {
    const Session *session = handle;
    return check(session, job, session->api.cuMemcpyHtoD_v2(to.address, bytes, size),
                 VERDICT_INTERNAL);
}

static bool read_buffer(void *handle, Job *job, DeviceBuffer from, void *bytes, size_t size) {
    const Session *session = handle;
    return check(session, job, session->api.cuMemcpyDtoH_v2(bytes, from.address, size),
                 VERDICT_INTERNAL);
}

static bool launch(void *handle, Job *job, const DeviceLaunch *call) {
    const Session *session = handle;
    const CudaApi *api = &session->api;
    void *function;
    int result = api->cuModuleGetFunction(&function, session->module,
                                          session->device.program.kernels[call->kernel].name);
    if (!result)
        result = api->cuLaunchKernel(function, (unsigned)call->blocks, 1, 1, THREADS_A_BLOCK, 1, 1,
                                     0, NULL, call->arguments, NULL);
    return check(session, job, result ? result : api->cuCtxSynchronize(), VERDICT_CRASH);
}

static const DeviceCalls CALLS = {&CUDA_DIALECT, build,       allocate, release,
                                  write_buffer,  read_buffer, launch};

static bool parse_ordinal(const BackendConfig *config, int *ordinal, Diagnostic *diagnostic) {
    const char *given = backend_option(config, "device");
    char *end = NULL;
    long number = given ? strtol(given, &end, 10) : 0;
    *ordinal = (int)number;
    return !given || (!*end && number >= 0 && number == *ordinal) ||
           diagnose(diagnostic, "device=%s: give the number of a GPU, from 0", given);
}

static void describe(Session *session, int device) {
    const CudaApi *api = &session->api;
    char name[128] = "";
    int driver = 0, major = 0, minor = 0;
    api->cuDeviceGetAttribute(&major, CUDA_CAPABILITY_MAJOR, device);
    api->cuDeviceGetAttribute(&minor, CUDA_CAPABILITY_MINOR, device);
    session->capability = major * 10 + minor;
    api->cuDeviceGetName(name, sizeof name, device);
    api->cuDriverGetVersion(&driver);
    session->nvrtc.nvrtcVersion(&major, &minor);
    snprintf(session->version, sizeof session->version, "%s (sm_%d), driver %d.%d, NVRTC %d.%d",
             name, session->capability, driver / 1000, driver % 1000 / 10, major, minor);
}

static bool open_gpu(Session *session, int ordinal, Diagnostic *diagnostic) {
    const CudaApi *api = &session->api;
    int device = 0, result = api->cuInit(0);
    void *context = NULL;
    if (!result)
        result = api->cuDeviceGet(&device, ordinal);
    if (!result)
        result = api->cuDevicePrimaryCtxRetain(&context, device);
    if (!result)
        result = api->cuCtxSetCurrent(context);
    if (result)
        return diagnose(diagnostic, "GPU %d cannot be opened (%s); without one, use -b cuda-emu",
                        ordinal, cuda_api_error(api, result));
    describe(session, device);
    return true;
}

// An NVRTC that does not suit the GPU or its driver would otherwise fail every case.
static bool try_toolchain(Session *session, Diagnostic *diagnostic) {
    Arena arena = {0};
    Job job = {&arena};
    session->device.program.text = "extern \"C\" __global__ void idle() {}\n";
    bool works = build(session, &job) ||
                 diagnose(diagnostic, "%s: %s; name an NVRTC that suits them: -b cuda:nvrtc=PATH",
                          session->version, job.message);
    arena_free(&arena);
    return works;
}

static void cuda_close(void *handle) {
    unload(handle);
    device_close(handle);
}

static void *cuda_open(const BackendConfig *config, Diagnostic *diagnostic) {
    Session *session = driver_new_session(sizeof(Session), config, true, diagnostic);
    if (!session)
        return NULL;
    session->device.calls = &CALLS;
    int ordinal;
    if (parse_ordinal(config, &ordinal, diagnostic) && cuda_api_load(&session->api, diagnostic) &&
        nvrtc_load(&session->nvrtc, backend_option(config, "nvrtc"), diagnostic) &&
        open_gpu(session, ordinal, diagnostic) && try_toolchain(session, diagnostic))
        return session;
    cuda_close(session);
    return NULL;
}

static bool cuda_available(const BackendConfig *config, Diagnostic *diagnostic) {
    return device_available(&CUDA_BACKEND, config, diagnostic);
}

static const char *cuda_version(void *handle) {
    return ((const Session *)handle)->version;
}

const Backend CUDA_BACKEND = {
    .name = "cuda",
    .summary = "the included compiler; its CUDA text runs on an NVIDIA GPU, through NVRTC",
    .timeout_seconds = 120,
    .option_keys = (const char *const[]){"device", "nvrtc", COMPILER_OPTION_KEYS, NULL},
    .takes_faults = true,
    .on_grid = true,
    .slow = true,
    .available = cuda_available,
    .open = cuda_open,
    .version = cuda_version,
    .layers = driver_layers,
    .compile = device_compile,
    .run = device_run,
    .close = cuda_close,
};
