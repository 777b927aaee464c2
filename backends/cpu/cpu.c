// Backend `cpu`: the included compiler, then libtcc, once a case; then a launch for each run.
#include "backends/cpu/cpu.h"

#include <stdlib.h>

#include "backends/cpu/jit.h"
#include "backends/cpu/launch.h"
#include "backends/faults/passes.h"

typedef struct {
    const ExtraPass *fault;
    Pool pool;
    const Loops *loops; // in the job's arena
    Jit jit;
} Session;

static void *cpu_open(const BackendConfig *config, Diagnostic *diagnostic) {
    const ExtraPass *fault;
    if (!fault_find(config->fault, &fault, diagnostic))
        return NULL;
    Session *session = malloc(sizeof *session);
    if (!session)
        bug("out of memory");
    *session = (Session){fault};
    return session;
}

static bool cpu_compile(void *handle, Job *job) {
    Session *session = handle;
    jit_free(&session->jit);
    Diagnostic diagnostic;
    Compilation compilation = {job->arena, job->subject, session->fault, job, &diagnostic};
    if (pipeline_run(&compilation)) {
        session->loops = compilation.loops;
        job->enter(job, "compile");
        if (jit_compile(&session->jit, compilation.text, &diagnostic))
            return true;
    }
    return job_fail(job, VERDICT_ERROR, "%s", diagnostic.message);
}

static bool cpu_run(void *handle, Job *job, int run, RunResult *result) {
    Session *session = handle;
    job->enter(job, "run");
    return launch_run(job, &session->pool, session->loops, session->jit.entry, run, result);
}

static void cpu_close(void *handle) {
    Session *session = handle;
    jit_free(&session->jit);
    pool_free(&session->pool);
    free(session);
}

const Backend CPU_BACKEND = {
    .name = "cpu",
    .summary = "the included compiler; its C text is compiled by libtcc",
    .timeout_seconds = 60,
    .takes_faults = true,
    .open = cpu_open,
    .compile = cpu_compile,
    .run = cpu_run,
    .close = cpu_close,
};
