// The misdeeds of mock_backend.h.
#include "tests/support/mock_backend.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "corpus/case/files.h"
#include "oracles/reference.h"

enum { CHANNEL = 3, DAWDLE_PHASES = 30, DAWDLE_MICROSECONDS = 50 * 1000 };

typedef struct {
    const char *file;
    Expectation expectation;
} Session;

static void *mock_open(const BackendConfig *config, Diagnostic *diagnostic) {
    const char *start = backend_option(config, "start");
    if (start && strcmp(start, "crash") == 0)
        raise(SIGSEGV);
    if (start) {
        diagnose(diagnostic, "no licence; buy one");
        return NULL;
    }
    Session *session = calloc(1, sizeof *session);
    if (session)
        session->file = backend_option(config, "file");
    return session;
}

static const char *mock_version(void *session) {
    (void)session;
    return "mock 1.0";
}

static bool mock_compile(void *session, Job *job) {
    Diagnostic diagnostic;
    return reference_expect(job->arena, job->subject, &((Session *)session)->expectation,
                            &diagnostic) ||
           job_fail(job, VERDICT_INTERNAL, "%s", diagnostic.message);
}

static _Noreturn void hang(void) {
    for (;;)
        pause();
}

static _Noreturn void hang_in_helper(const Session *session, Job *job) {
    pid_t helper = fork();
    const char *text = arena_printf(job->arena, "%d", helper);
    if (helper > 0)
        file_replace(session->file, text, strlen(text), &(Diagnostic){0});
    hang();
}

// The deeds that end or stall the process, or garble its channel.
static void misbehave(const Session *session, Job *job, int64_t deed) {
    static const char GARBAGE[] = "this is not a message header";
    switch (deed) {
    case MOCK_SEGFAULT:
        job->enter(job, "lower");
        fputs("on stderr\n", stderr);
        puts("on stdout");
        fflush(stdout);
        raise(SIGSEGV);
        break;
    case MOCK_ABORT:
        fprintf(stderr, "chatter\nassertion failed at %p\n", (const void *)job);
        abort();
    case MOCK_OWN_BUG:
        bug("the emitter is lost");
    case MOCK_EXIT:
        _exit(0);
    case MOCK_HANG:
        job->enter(job, "optimize");
        hang();
    case MOCK_HANG_NOISILY:
        for (;;)
            fputs("still working\n", stderr);
    case MOCK_HANG_IN_HELPER:
        hang_in_helper(session, job);
    case MOCK_DAWDLE:
        for (int i = 0; i < DAWDLE_PHASES; i++) {
            job->enter(job, "think");
            usleep(DAWDLE_MICROSECONDS);
        }
        break;
    case MOCK_GARBLE:
        if (write(CHANNEL, GARBAGE, sizeof GARBAGE) > 0)
            hang();
        break;
    default:
        break;
    }
}

bool mock_first_time(const char *path) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    return file >= 0 && close(file) == 0;
}

static bool mock_run(void *opaque, Job *job, int run, RunResult *result) {
    const Session *session = opaque;
    int64_t deed = tensor_int(&job->subject->runs[run].inputs[0], 0);
    misbehave(session, job, deed);
    if (deed == MOCK_REFUSE || deed == MOCK_UNSUPPORTED)
        return job_fail(job, deed == MOCK_REFUSE ? VERDICT_ERROR : VERDICT_UNSUPPORTED, "not that");
    *result = expectation_result(job->arena, job->subject, &session->expectation.runs[run]);
    if (deed == MOCK_WRONG || (deed == MOCK_WRONG_ONCE && mock_first_time(session->file))) {
        result->outputs[0] = tensor_copy(job->arena, &result->outputs[0]);
        tensor_set_int(&result->outputs[0], 0, -1);
    }
    return true;
}

const Backend MOCK_BACKEND = {
    .name = "mock",
    .open = mock_open,
    .version = mock_version,
    .compile = mock_compile,
    .run = mock_run,
    .close = free,
};

const Target *mock_target(Arena *arena, double timeout_seconds, const char *key,
                          const char *value) {
    const BackendOption *option = arena_copy(arena, &(BackendOption){key, value}, sizeof *option);
    Target target = {&MOCK_BACKEND, {key ? 1 : 0, option}, "mock", timeout_seconds};
    return arena_copy(arena, &target, sizeof target);
}
