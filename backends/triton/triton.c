#include "backends/triton/triton.h"

#include <stdlib.h>
#include <string.h>

#include "backends/compiler/driver.h"
#include "backends/cuda/driver_api.h"
#include "backends/device/device.h"
#include "backends/external/external.h"
#include "backends/external/outside.h"
#include "backends/triton/emit_triton.h"

typedef struct {
    Driver driver;
    void *worker;
} TritonSession;

static const ExternalTarget TRITON = {"triton", "target_triton", &TORCH_ENVIRONMENT, true};
static const ExternalTarget AOTI_TRITON = {"aoti-triton", "target_aoti_triton", &TORCH_ENVIRONMENT,
                                           true};

static BackendConfig worker_config(Arena *arena, const BackendConfig *config) {
    static const char *const OURS[] = {COMPILER_OPTION_KEYS};
    BackendOption *options = NULL;
    int count = 0;
    for (int i = 0; i < config->option_count; i++) {
        bool is_ours = false;
        for (int k = 0; k < COUNT_OF(OURS); k++)
            is_ours |= strcmp(config->options[i].key, OURS[k]) == 0;
        if (!is_ours)
            ARENA_PUSH(arena, options, count, config->options[i]);
    }
    return (BackendConfig){count, options};
}

static void *open_target(const ExternalTarget *target, const BackendConfig *config,
                         Diagnostic *diagnostic) {
    TritonSession *session = driver_new_session(sizeof(TritonSession), config, true, diagnostic);
    if (!session)
        return NULL;
    Arena arena = {0};
    BackendConfig rest = worker_config(&arena, config);
    session->worker = external_open(target, &rest, diagnostic);
    arena_free(&arena);
    if (session->worker)
        return session;
    free(session);
    return NULL;
}

// The job's layer is the compiler's or the worker's, and the other must not see it.
static bool compile_under(TritonSession *session, Job *job, const char *passes,
                          const char *hosting) {
    const char *layer = job->layer;
    job->layer = passes;
    const Loops *loops = driver_compile(&session->driver, job);
    job->layer = hosting;
    const char *text = loops ? emit_triton(loops) : NULL;
    bool compiled = text ? external_compile_text(session->worker, job, text)
                         : loops && job_fail(job, VERDICT_UNSUPPORTED, NO_TRITON_FORM);
    job->layer = layer;
    return compiled;
}

static bool run(void *session, Job *job, int number, RunResult *result) {
    return external_run(((TritonSession *)session)->worker, job, number, result);
}

static const char *version(void *session) {
    return external_version(((TritonSession *)session)->worker);
}

static void close_session(void *handle) {
    TritonSession *session = handle;
    driver_close(&session->driver);
    external_close(session->worker);
    free(session);
}

static bool reproduce(const ExternalTarget *target, const BackendConfig *config,
                      Reproducer *reproducer, Diagnostic *diagnostic) {
    Compilation unit = {reproducer->arena, reproducer->subject, .diagnostic = diagnostic,
                        .on_grid = true};
    if (config->fault)
        return diagnose(diagnostic, "a planted fault is no bug of Triton; leave out --inject");
    BackendConfig rest = worker_config(reproducer->arena, config);
    if (!compiler_options_parse(config, &unit.options, diagnostic) || !pipeline_run(&unit))
        return false;
    const char *text = emit_triton(unit.loops);
    return text ? external_reproduce_text(target, &rest, reproducer, text, diagnostic)
                : diagnose(diagnostic, NO_TRITON_FORM);
}

static bool setup(Diagnostic *diagnostic) {
    return environment_install(&TORCH_ENVIRONMENT, diagnostic);
}

static const char *python(Arena *arena) {
    return environment_python(arena, &TORCH_ENVIRONMENT, &(Diagnostic){0});
}

static bool triton_available(const BackendConfig *config, Diagnostic *diagnostic) {
    return driver_check_options(config, diagnostic) &&
           external_available(&TRITON, config, diagnostic);
}

static void *triton_open(const BackendConfig *config, Diagnostic *diagnostic) {
    return open_target(&TRITON, config, diagnostic);
}

static bool triton_compile(void *session, Job *job) {
    return compile_under(session, job, job->layer, NULL);
}

static bool triton_reproduce(const BackendConfig *config, Reproducer *reproducer,
                             Diagnostic *diagnostic) {
    return reproduce(&TRITON, config, reproducer, diagnostic);
}

const Backend TRITON_BACKEND = {
    .name = "triton",
    .summary = "the included compiler; its Triton kernels run on a GPU, or else are interpreted",
    .timeout_seconds = 300,
    .option_keys = EXTERNAL_OPTIONS("device", "arch", COMPILER_OPTION_KEYS, NULL),
    .takes_faults = true,
    .on_grid = true,
    .slow = true,
    .renews = true,
    .available = triton_available,
    .python = python,
    .setup = setup,
    .reproduce = triton_reproduce,
    .open = triton_open,
    .version = version,
    .layers = driver_layers,
    .compile = triton_compile,
    .run = run,
    .close = close_session,
};

// Asking PyTorch would take seconds.
static void *find_gpu(const BackendConfig *config, Diagnostic *diagnostic) {
    (void)config;
    static char found;
    CudaApi api;
    int device;
    if (cuda_api_load(&api, diagnostic) && api.cuInit(0) == 0 && api.cuDeviceGet(&device, 0) == 0)
        return &found;
    return NULL;
}

static bool aoti_available(const BackendConfig *config, Diagnostic *diagnostic) {
    const char *last = backend_option(config, "up-to");
    if ((!last || strcmp(last, "aoti") == 0) &&
        !device_available(&(Backend){.open = find_gpu}, config, diagnostic))
        return diagnose(diagnostic,
                        "AOTInductor builds Triton kernels only for a GPU, and no NVIDIA GPU can "
                        "be opened; without one, use -b triton or -b aoti-triton:up-to=export");
    return driver_check_options(config, diagnostic) &&
           external_available(&AOTI_TRITON, config, diagnostic);
}

static void *aoti_open(const BackendConfig *config, Diagnostic *diagnostic) {
    return open_target(&AOTI_TRITON, config, diagnostic);
}

static const char *const *aoti_layers(void *session) {
    return external_layers(((TritonSession *)session)->worker);
}

static bool aoti_compile(void *session, Job *job) {
    return compile_under(session, job, NULL, job->layer);
}

static bool aoti_reproduce(const BackendConfig *config, Reproducer *reproducer,
                           Diagnostic *diagnostic) {
    return reproduce(&AOTI_TRITON, config, reproducer, diagnostic);
}

const Backend AOTI_TRITON_BACKEND = {
    .name = "aoti-triton",
    .summary = "the same Triton kernels, user-defined in a model that AOTInductor compiles",
    .timeout_seconds = 300,
    .option_keys = EXTERNAL_OPTIONS("up-to", COMPILER_OPTION_KEYS, NULL),
    .takes_faults = true,
    .on_grid = true,
    .slow = true,
    .renews = true,
    .available = aoti_available,
    .python = python,
    .setup = setup,
    .reproduce = aoti_reproduce,
    .open = aoti_open,
    .version = version,
    .layers = aoti_layers,
    .compile = aoti_compile,
    .run = run,
    .close = close_session,
};
