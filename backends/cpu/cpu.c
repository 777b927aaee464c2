// Backend `cpu`: the included compiler, then libtcc, once a case; then a launch for each run.
#include "backends/cpu/cpu.h"

#include <stdlib.h>

#include "backends/compiler/driver.h"
#include "backends/compiler/emit_c.h"
#include "backends/cpu/jit.h"
#include "backends/cpu/launch.h"

typedef struct {
    Driver driver;
    Pool pool;
    const Loops *loops; // in the job's arena
    Jit jit;
} Session;

static void *cpu_open(const BackendConfig *config, Diagnostic *diagnostic) {
    return driver_new_session(sizeof(Session), config, false, diagnostic);
}

static bool cpu_compile(void *handle, Job *job) {
    Session *session = handle;
    jit_free(&session->jit);
    session->loops = driver_compile(&session->driver, job);
    if (!session->loops)
        return false;
    const char *text = emit_c(session->loops);
    job->enter(job, "compile");
    Diagnostic diagnostic;
    return jit_compile(&session->jit, text, &diagnostic) ||
           job_fail(job, VERDICT_ERROR, "%s", diagnostic.message);
}

static bool cpu_run(void *handle, Job *job, int run, RunResult *result) {
    Session *session = handle;
    return launch_run(job, &session->pool, &(Executable){session->loops, session->jit.entry}, run,
                      result);
}

static void cpu_close(void *handle) {
    Session *session = handle;
    driver_close(&session->driver);
    jit_free(&session->jit);
    pool_free(&session->pool);
    free(session);
}

const Backend CPU_BACKEND = {
    .name = "cpu",
    .summary = "the included compiler; its C text is compiled by libtcc",
    .timeout_seconds = 60,
    .option_keys = (const char *const[]){COMPILER_OPTION_KEYS, NULL},
    .takes_faults = true,
    .available = driver_check_options,
    .open = cpu_open,
    .layers = driver_layers,
    .compile = cpu_compile,
    .run = cpu_run,
    .close = cpu_close,
};
