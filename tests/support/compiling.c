// The helpers of compiling.h.
#include "tests/support/compiling.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backends/compiler/emit_c.h"
#include "backends/cpu/jit.h"
#include "backends/cpu/launch.h"
#include "tests/support/testing.h"

static void ignore_phase(Job *job, const char *phase) {
    (void)job;
    (void)phase;
}

Job test_job(Arena *arena, const Case *subject) {
    return (Job){arena, subject, ignore_phase};
}

bool test_compile_and_run(Job *job, const ExtraPass *extra, int run, RunResult *result) {
    Diagnostic diagnostic;
    Compilation compilation = {job->arena, job->subject, extra, job, &diagnostic};
    Jit jit;
    if (!pipeline_run(&compilation) || !jit_compile(&jit, emit_c(compilation.loops), &diagnostic))
        return job_fail(job, VERDICT_ERROR, "%s", diagnostic.message);
    Pool pool = {0};
    bool ran = launch_run(job, &pool, &(Executable){compilation.loops, jit.entry}, run, result);
    pool_free(&pool);
    jit_free(&jit);
    return ran;
}

int test_signal_of_run(Job *job, const ExtraPass *extra, int run) {
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_DUMPABLE, 0);
        signal(SIGSEGV, SIG_DFL); // cmocka and the sanitizers have handlers of their own
        RunResult result;
        test_compile_and_run(job, extra, run, &result);
        _exit(0);
    }
    int status = 0;
    assert_true(child > 0 && waitpid(child, &status, 0) == child);
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}
