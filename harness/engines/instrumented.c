#include "harness/engines/instrumented.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "corpus/case/case_file.h"
#include "harness/engines/command_lines.h"
#include "harness/exec/child.h"
#include "oracles/reference.h"
#include "reports/escape.h"

enum { LONGEST_REPORT = 1 << 15 };

typedef struct {
    const BackendConfig *config;
    Expectation expectation;
} Session;

static void *instrumented_open(const BackendConfig *config, Diagnostic *diagnostic) {
    Session *session = calloc(1, sizeof *session);
    if (session)
        session->config = config;
    else
        diagnose(diagnostic, "out of memory");
    return session;
}

// "AddressSanitizer: heap-buffer-overflow /src/fuse.c:12:3 in merge" becomes
// "AddressSanitizer: heap-buffer-overflow in merge", which is the same in every build.
static const char *summary_of(Arena *arena, const char *report) {
    static const char MARK[] = "SUMMARY: ";
    const char *mark = strstr(report, MARK);
    if (!mark)
        return NULL;
    char *words = arena_string(arena, mark + strlen(MARK), strcspn(mark + strlen(MARK), "\n"));
    const char *tool = strsep(&words, " "), *kind = strsep(&words, " ");
    char *function = words ? strstr(words, " in ") : NULL;
    if (function)
        function[strcspn(function, "(")] = '\0';
    return arena_printf(arena, "%s %s%s", tool, kind ? kind : "",
                        function && function[strlen(" in ")] ? function : "");
}

static bool fail_as(Job *job, const BackendConfig *config, Outcome outcome, const char *report) {
    Arena *arena = job->arena;
    const char *summary = summary_of(arena, report);
    job->enter(job, outcome.phase ? outcome.phase : PHASE_RUN);
    if (job->attach && *report)
        job->attach(job, "fuzz-target.log", report);
    // The first line groups failures, and a wrong result's would name the run and the tensor.
    bool is_wrong = !outcome.phase && verdict_is_wrong_result(outcome.verdict);
    return job_fail(job, outcome.verdict,
                    "%s%s\nOnly the instrumented build shows this, and `replay` does not. Run:\n"
                    "%s=%s %s=%s %s CASE",
                    is_wrong ? "a wrong result\n" : "", summary ? summary : outcome.message,
                    ENV_BACKEND, escape_shell(arena, backend_option(config, "backend")), ENV_INJECT,
                    escape_shell(arena, config->fault ? config->fault : ""),
                    escape_shell(arena, backend_option(config, "program")));
}

static bool run_program(Job *job, const BackendConfig *config, EngineChannel *channel, int memory,
                        int file) {
    Command command = {job->arena, .orphan_signal = SIGKILL};
    COMMAND_ADD(&command, backend_option(config, "program"));
    if (strcmp(backend_option(config, "engine"), "libfuzzer") == 0)
        command_quieten_libfuzzer(&command);
    COMMAND_ADD(&command, arena_printf(job->arena, "/proc/self/fd/%d", file));
    command_pass(&command, file);
    command_aim(&command, backend_option(config, "backend"), config->fault, true);
    command_attach_channel(&command, memory, NO_BELL);
    channel->allowance = INT32_MAX;
    channel->timeout_seconds = strtod(backend_option(config, "timeout"), NULL);

    Launched launched;
    Diagnostic diagnostic;
    if (!launched_start(&launched, &command, &diagnostic))
        return job_fail(job, VERDICT_INTERNAL, "%s", diagnostic.message);
    int status = launched_wait(&launched);
    const char *report = launched_output(job->arena, &launched, LONGEST_REPORT);
    launched_close(&launched);
    if (channel->turn != TURN_ENGINE)
        return fail_as(job, config, engine_channel_outcome(job->arena, channel), report);
    return status == 0 || job_fail(job, VERDICT_INTERNAL, "the fuzz target failed: %s", report);
}

static bool instrumented_compile(void *opened, Job *job) {
    Session *session = opened;
    Diagnostic diagnostic;
    int memory;
    job->enter(job, PHASE_START);
    EngineChannel *channel =
        reference_expect(job->arena, job->subject, &session->expectation, &diagnostic)
            ? engine_channel_new(&memory, &diagnostic)
            : NULL;
    if (!channel)
        return job_fail(job, VERDICT_INTERNAL, "%s", diagnostic.message);
    const char *text = case_encode(job->arena, job->subject);
    int file = memfd_create("edgewise-case", MFD_CLOEXEC);
    bool passed = file >= 0 && write(file, text, strlen(text)) == (ssize_t)strlen(text)
                      ? run_program(job, session->config, channel, memory, file)
                      : job_fail(job, VERDICT_INTERNAL, "cannot pass a case: %s", strerror(errno));
    close(file);
    engine_channel_free(channel, memory);
    return passed;
}

// The fuzz target has compared the results, and found them right.
static bool instrumented_run(void *opened, Job *job, int run, RunResult *result) {
    const Session *session = opened;
    *result = expectation_result(job->arena, job->subject, &session->expectation.runs[run]);
    return true;
}

Target instrumented_target(Arena *arena, const Engine *engine, const Target *plain) {
    Backend backend = {
        .name = plain->backend->name,
        .takes_faults = plain->backend->takes_faults,
        .on_grid = plain->backend->on_grid,
        .renews = true,
        .open = instrumented_open,
        .compile = instrumented_compile,
        .run = instrumented_run,
        .close = free,
    };
    BackendOption options[] = {{"program", engine->fuzz_target},
                               {"engine", engine_name(engine)},
                               {"backend", plain->label},
                               {"timeout", arena_printf(arena, "%g", plain->timeout_seconds)}};
    Target target = *plain;
    target.backend = arena_copy(arena, &backend, sizeof backend);
    target.config.option_count = COUNT_OF(options);
    target.config.options = arena_copy(arena, options, sizeof options);
    return target;
}
