// Turns what happens to a child process into verdicts.
#include "harness/sandbox.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#include "harness/process.h"
#include "harness/version.h"
#include "harness/wire.h"

static const double GRACE_SECONDS = 2;

static const char OUR_ABORT[] = "edgewise: internal error: ";

static const struct {
    int number;
    const char *name;
} SIGNAL_NAMES[] = {
    {SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},
    {SIGILL, "SIGILL"},   {SIGABRT, "SIGABRT"}, {SIGTRAP, "SIGTRAP"},
    {SIGKILL, "SIGKILL"}, {SIGTERM, "SIGTERM"}, {SIGPIPE, "SIGPIPE"},
};

static const char *describe_status(Arena *arena, int status) {
    if (!WIFSIGNALED(status))
        return arena_printf(arena, "exited with status %d", WEXITSTATUS(status));
    for (int i = 0; i < COUNT_OF(SIGNAL_NAMES); i++)
        if (SIGNAL_NAMES[i].number == WTERMSIG(status))
            return arena_printf(arena, "killed by %s", SIGNAL_NAMES[i].name);
    return arena_printf(arena, "killed by signal %d", WTERMSIG(status));
}

// Whole lines, without the final newline.
static const char *last_output(Arena *arena, const Link *link) {
    size_t length = link->tail_length;
    char *tail = arena_string(arena, link->tail, length);
    for (size_t i = 0; i < length; i++)
        if (tail[i] == '\0')
            tail[i] = ' ';
    while (length > 0 && strchr(" \r\n", tail[length - 1]))
        tail[--length] = '\0';
    const char *second_line = strchr(tail, '\n');
    return link->tail_length == sizeof link->tail && second_line ? second_line + 1 : tail;
}

// An abort or an exit is deliberate, so the line before it is its reason, and joins the first line
// of the message, which is what groups failures. The rest of the output follows.
static const char *describe_death(Arena *arena, int status, const char *output) {
    const char *how = describe_status(arena, status);
    bool deliberate = !WIFSIGNALED(status) || WTERMSIG(status) == SIGABRT;
    if (!deliberate || !*output)
        return how;
    const char *newline = strrchr(output, '\n');
    return arena_printf(arena, "%s: %s", how, newline ? newline + 1 : output);
}

// Ends the child after an exchange that brought no good reply, and says what happened.
static Outcome close_after(Sandbox *sandbox, Arena *arena, LinkEvent event, double limit) {
    Outcome outcome = {VERDICT_CRASH, link_phase(arena, &sandbox->link)};
    int status = link_close(&sandbox->link, 0);
    const char *output = last_output(arena, &sandbox->link);
    if (event == LINK_DIED) {
        outcome.message = describe_death(arena, status, output);
    } else if (event == LINK_TIMED_OUT) {
        outcome.verdict = VERDICT_TIMEOUT;
        outcome.message = arena_printf(arena, "no answer within %g s", limit);
    } else {
        outcome.message = event == LINK_INTERRUPTED ? "interrupted" : "sent a garbled reply";
    }
    if (*output && !strstr(outcome.message, output))
        outcome.message = arena_printf(arena, "%s\nits last output:\n%s", outcome.message, output);
    // The included compiler is under test like any other; elsewhere our abort is our own affair.
    if (strstr(output, OUR_ABORT) && !sandbox->target->backend->takes_faults)
        outcome.verdict = VERDICT_INTERNAL;
    return outcome;
}

static LinkEvent trade(Sandbox *sandbox, Arena *arena, const Text *request, double limit,
                       int input_count, Reply *reply) {
    Text message = {arena};
    LinkEvent event = link_exchange(&sandbox->link, request, limit, &message);
    if (event == LINK_REPLIED &&
        !wire_read_reply(arena, message.bytes + sizeof(WireHeader),
                         message.length - sizeof(WireHeader), input_count, reply))
        return LINK_GARBLED;
    return event;
}

static bool greet(Sandbox *sandbox, Arena *arena, Diagnostic *diagnostic) {
    double limit = LINK_START_SECONDS;
    Reply reply;
    LinkEvent event = trade(sandbox, arena, &(Text){0}, limit, 0, &reply);
    if (event != LINK_REPLIED)
        return diagnose(diagnostic, "%s", close_after(sandbox, arena, event, limit).message);
    if (reply.verdict != VERDICT_PASS) {
        link_close(&sandbox->link, 0);
        const char *output = last_output(arena, &sandbox->link);
        return diagnose(diagnostic, "%s%s%s", reply.message, *output ? "\nits last output:\n" : "",
                        output);
    }
    if (*reply.message)
        snprintf(sandbox->version, sizeof sandbox->version, "%s", reply.message);
    else
        snprintf(sandbox->version, sizeof sandbox->version, "edgewise %s %s", EDGEWISE_VERSION,
                 sandbox->target->backend->name);
    return true;
}

bool sandbox_start(Sandbox *sandbox, Diagnostic *diagnostic) {
    if (sandbox->link.pid)
        return true;
    Arena scratch = {0};
    bool started = link_open(&sandbox->link, sandbox->target, diagnostic) &&
                   greet(sandbox, &scratch, diagnostic);
    arena_free(&scratch);
    return started ||
           diagnose_within(diagnostic, "backend %s cannot start", sandbox->target->label);
}

static bool answers(const Reply *reply, const Case *subject) {
    return reply->verdict == VERDICT_PASS ? reply->result_count == subject->run_count
                                          : reply->result_count < subject->run_count;
}

static bool attempt(Sandbox *sandbox, Arena *arena, const Case *subject, Execution *execution,
                    Diagnostic *diagnostic) {
    if (!sandbox_start(sandbox, diagnostic))
        return false;
    double limit = sandbox->target->timeout_seconds;
    Text request = wire_write_case(arena, subject);
    progress_announce(sandbox->link.progress, PHASE_RECEIVE);
    Reply reply;
    LinkEvent event = trade(sandbox, arena, &request, limit, subject->program.input_count, &reply);
    if (event != LINK_REPLIED || !answers(&reply, subject)) {
        *execution = (Execution){close_after(sandbox, arena, event, limit)};
        return event != LINK_INTERRUPTED || diagnose(diagnostic, "interrupted");
    }
    *execution = (Execution){{reply.verdict}, reply.result_count, reply.results};
    if (reply.verdict != VERDICT_PASS) {
        execution->outcome.phase = link_phase(arena, &sandbox->link);
        execution->outcome.message = reply.message;
    }
    // A backend that has caught its own crash, or lost its worker, is no longer to be trusted.
    if (reply.verdict == VERDICT_CRASH || reply.verdict == VERDICT_INTERNAL)
        sandbox_stop(sandbox);
    return true;
}

static bool never_arrived(const Execution *execution) {
    const Outcome *outcome = &execution->outcome;
    return outcome->phase && strcmp(outcome->phase, PHASE_RECEIVE) == 0;
}

bool sandbox_execute(Sandbox *sandbox, Arena *arena, const Case *subject, Execution *execution,
                     Diagnostic *diagnostic) {
    if (!attempt(sandbox, arena, subject, execution, diagnostic))
        return false;
    // A child that died while it was idle says nothing about this case.
    if (never_arrived(execution) && !attempt(sandbox, arena, subject, execution, diagnostic))
        return false;
    if (never_arrived(execution))
        execution->outcome.verdict = VERDICT_INTERNAL;
    return true;
}

void sandbox_stop(Sandbox *sandbox) {
    if (sandbox->link.pid)
        link_close(&sandbox->link, GRACE_SECONDS);
}
