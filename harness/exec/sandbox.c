// Turns what happens to a child process into verdicts.
#include "harness/exec/sandbox.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#include "corpus/case/aliases.h"
#include "harness/exec/wire.h"
#include "harness/support/console.h"
#include "harness/support/process.h"
#include "harness/support/version.h"
#include <math.h>

static const double GRACE_SECONDS = 2;

static const char OUR_ABORT[] = "edgewise: internal error: ";

static const struct {
    int number;
    const char *name;
} SIGNAL_NAMES[] = {
    {SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},   {SIGILL, "SIGILL"},
    {SIGABRT, "SIGABRT"}, {SIGTRAP, "SIGTRAP"}, {SIGKILL, "SIGKILL"}, {SIGTERM, "SIGTERM"},
    {SIGPIPE, "SIGPIPE"}, {SIGINT, "SIGINT"},   {SIGHUP, "SIGHUP"},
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
static const char *last_output(Arena *arena, const ChildProcess *child) {
    size_t length = child->tail_length;
    char *tail = arena_string(arena, child->tail, length);
    for (size_t i = 0; i < length; i++)
        if (tail[i] == '\0')
            tail[i] = ' ';
    while (length > 0 && strchr(" \r\n", tail[length - 1]))
        tail[--length] = '\0';
    const char *second_line = strchr(tail, '\n');
    return child->tail_length == sizeof child->tail && second_line ? second_line + 1 : tail;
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
static Outcome close_after(Sandbox *sandbox, Arena *arena, ChildEvent event, TimeLimits limits) {
    Outcome outcome = {VERDICT_CRASH, child_process_phase(arena, &sandbox->child)};
    int status = child_process_close(&sandbox->child, 0);
    const char *output = last_output(arena, &sandbox->child);
    if (event == CHILD_DIED) {
        outcome.message = describe_death(arena, status, output);
    } else if (event == CHILD_TIMED_OUT) {
        outcome.verdict = VERDICT_TIMEOUT;
        outcome.message = arena_printf(arena, "no answer within %g s", limits.phase);
    } else if (event == CHILD_NEVER_ENDED) {
        // The phase that it happens to be in would differ from try to try.
        outcome = (Outcome){VERDICT_TIMEOUT, "all phases together",
                            arena_printf(arena, "no answer within %g s; its last phase was %s",
                                         limits.whole, outcome.phase)};
    } else {
        outcome.message = event == CHILD_INTERRUPTED ? "interrupted" : "sent a garbled reply";
    }
    if (*output && !strstr(outcome.message, output))
        outcome.message = arena_printf(arena, "%s\nits last output:\n%s", outcome.message, output);
    // The included compiler is under test like any other; elsewhere our abort is our own affair.
    bool is_ours = strstr(output, OUR_ABORT) && !sandbox->target->backend->takes_faults;
    if (is_ours || strcmp(outcome.phase, PHASE_EMIT) == 0 ||
        strcmp(outcome.phase, PHASE_START) == 0)
        outcome.verdict = VERDICT_INTERNAL;
    return outcome;
}

static const char *body_of(const Text *message) {
    return message->bytes + sizeof(WireHeader);
}

static size_t length_of(const Text *message) {
    return message->length - sizeof(WireHeader);
}

static void take_greeting(Sandbox *sandbox, const Greeting *greeting) {
    const Target *target = sandbox->target;
    bool is_first = !sandbox->pack_size;
    if (*greeting->version)
        snprintf(sandbox->version, sizeof sandbox->version, "%s", greeting->version);
    else
        snprintf(sandbox->version, sizeof sandbox->version, "edgewise %s %s", EDGEWISE_VERSION,
                 target->backend->name);
    sandbox->layer_count = greeting->layers.count <= MOST_LAYERS ? greeting->layers.count : 0;
    for (int i = 0; i < sandbox->layer_count; i++)
        snprintf(sandbox->layers[i], sizeof sandbox->layers[i], "%s", greeting->layers.lines[i]);
    sandbox->pack_size = !target->backend->compile_pack ? 1
                         : target->pack_size            ? target->pack_size
                                                        : greeting->pack_size;
    sandbox->takes_aliases = greeting->takes_aliases;
    sandbox->splits_quotients = greeting->splits_quotients;
    sandbox->space = greeting->space;
    // A large pack that fails is dear, so it has to be earned.
    if (is_first && !target->pack_size && sandbox->pack_size > 1)
        sandbox->window = (sandbox->pack_size + 5) / 6;
}

static bool greet(Sandbox *sandbox, Arena *arena, Diagnostic *diagnostic) {
    TimeLimits limits = {CHILD_START_SECONDS, INFINITY};
    Text message = {arena};
    Greeting greeting;
    ChildEvent event = child_process_exchange(&sandbox->child, &(Text){0}, limits, &message);
    if (event == CHILD_REPLIED &&
        !wire_read_greeting(arena, body_of(&message), length_of(&message), &greeting))
        event = CHILD_GARBLED;
    if (event != CHILD_REPLIED)
        return diagnose(diagnostic, "%s", close_after(sandbox, arena, event, limits).message);
    if (*greeting.failure) {
        child_process_close(&sandbox->child, 0);
        const char *output = last_output(arena, &sandbox->child);
        return diagnose(diagnostic, "%s%s%s", greeting.failure,
                        *output ? "\nits last output:\n" : "", output);
    }
    take_greeting(sandbox, &greeting);
    return true;
}

bool sandbox_start(Sandbox *sandbox, Diagnostic *diagnostic) {
    if (sandbox->child.pid)
        return true;
    sandbox_stop(sandbox);
    bool started = child_process_open(&sandbox->child, sandbox->target, diagnostic) &&
                   greet(sandbox, &sandbox->greeting, diagnostic);
    return started ||
           diagnose_within(diagnostic, "backend %s cannot start", sandbox->target->label);
}

// A backend that has fallen back on something else has every result, and yet says unsupported.
static bool answers(const Reply *reply, const Case *subject) {
    int most = subject->run_count - (reply->verdict != VERDICT_UNSUPPORTED);
    return reply->input_count == subject->program.input_count &&
           (reply->verdict == VERDICT_PASS ? reply->result_count == subject->run_count
                                           : reply->result_count <= most);
}

static TimeLimits limits_for(const Sandbox *sandbox, const Request *request) {
    int runs = 0;
    for (int i = 0; i < request->count; i++)
        runs = request->subjects[i].run_count > runs ? request->subjects[i].run_count : runs;
    double phase = sandbox->target->timeout_seconds;
    return (TimeLimits){phase, phase * (PHASES_IN_TIME_LIMIT + runs) * sqrt(request->count)};
}

static Text write_request(Arena *arena, const Target *target, Request request) {
    Case *subjects = arena_copy(arena, request.subjects, (size_t)request.count * sizeof(Case));
    for (int i = 0; i < request.count; i++)
        subjects[i].settings = target_own_settings(arena, target, &subjects[i].settings);
    request.subjects = subjects;
    return wire_write_request(arena, &request);
}

static ChildEvent trade(Sandbox *sandbox, Arena *arena, const Request *request, Reply *replies) {
    Text sent = write_request(arena, sandbox->target, *request), message = {arena};
    sandbox->child.progress->texts_length = 0;
    progress_announce(sandbox->child.progress, PHASE_RECEIVE, WHOLE_PACK, request->count);
    ChildEvent event =
        child_process_exchange(&sandbox->child, &sent, limits_for(sandbox, request), &message);
    int count = request->count + (request->count > 1);
    if (event == CHILD_REPLIED &&
        !wire_read_replies(arena, body_of(&message), length_of(&message), replies, count))
        return CHILD_GARBLED;
    return event;
}

static Execution execution_of(const Reply *reply) {
    Execution execution = {
        {reply->verdict}, reply->result_count, reply->results, .effort = reply->effort};
    if (reply->verdict != VERDICT_PASS)
        execution.outcome = (Outcome){reply->verdict, reply->phase, reply->message};
    return execution;
}

// A backend that has caught its own crash, or lost its worker, is no longer to be trusted.
static void stop_if_harmed(Sandbox *sandbox, Verdict verdict) {
    if ((verdict == VERDICT_CRASH && !sandbox->target->backend->renews) ||
        verdict == VERDICT_INTERNAL)
        sandbox_stop(sandbox);
}

// A wild write may have been there.
static Lines copy_texts(Arena *arena, const Progress *progress) {
    Lines texts = {0};
    size_t length = progress->texts_length <= ROOM_FOR_TEXTS ? progress->texts_length : 0;
    for (size_t at = 0, size; at < length; at += size + 1) {
        size = strnlen(progress->texts + at, length - at);
        ARENA_PUSH(arena, texts.lines, texts.count,
                   arena_string(arena, progress->texts + at, size));
    }
    texts.count -= texts.count % 2;
    return texts;
}

static bool prepare(Sandbox *sandbox, Request *request, Diagnostic *diagnostic) {
    sandbox->fresh |= sandbox->target->backend->needs_fresh_jobs;
    if (sandbox->fresh && !sandbox->target->backend->renews)
        sandbox_stop(sandbox);
    request->fresh = sandbox->fresh && sandbox->child.pid;
    request->may_screen = sandbox->may_screen;
    request->wants_rewrites = sandbox->wants_rewrites;
    sandbox->fresh = false;
    return sandbox_start(sandbox, diagnostic);
}

static bool attempt(Sandbox *sandbox, Arena *arena, const Case *subject, Execution *execution,
                    Diagnostic *diagnostic) {
    Request request = {sandbox->layer, sandbox->wants_texts, .count = 1, subject};
    if (sandbox->inquiry) {
        request.inquiry = sandbox->inquiry->verdict;
        request.complaint = sandbox->inquiry->message;
        request.folder = sandbox->folder;
    }
    if (!prepare(sandbox, &request, diagnostic))
        return false;
    Reply reply;
    ChildEvent event = trade(sandbox, arena, &request, &reply);
    Lines texts = copy_texts(arena, sandbox->child.progress);
    if (event == CHILD_REPLIED && answers(&reply, subject)) {
        *execution = execution_of(&reply);
        sandbox->proven |= reply.verdict == VERDICT_PASS && !sandbox->layer;
        stop_if_harmed(sandbox, reply.verdict);
    } else {
        *execution = (Execution){close_after(sandbox, arena, event, limits_for(sandbox, &request))};
    }
    execution->texts = texts;
    return event != CHILD_INTERRUPTED || diagnose(diagnostic, "interrupted");
}

static bool never_arrived(const Outcome *outcome) {
    return outcome->phase && strcmp(outcome->phase, PHASE_RECEIVE) == 0;
}

// No compiler ends itself so. The last are how a lack of memory, and a killed helper, are reported.
static bool is_kill(const Outcome *outcome) {
    static const char *const SIGNS[] = {"killed by SIGKILL",
                                        "killed by SIGTERM",
                                        "killed by SIGINT",
                                        "killed by SIGHUP",
                                        "MemoryError",
                                        "std::bad_alloc",
                                        "Cannot allocate memory",
                                        "CUDA error: out of memory",
                                        "Killed signal terminated"};
    if (outcome->verdict != VERDICT_CRASH && outcome->verdict != VERDICT_ERROR &&
        outcome->verdict != VERDICT_INTERNAL)
        return false;
    for (int i = 0; i < COUNT_OF(SIGNS); i++)
        if (strstr(outcome->message, SIGNS[i]))
            return true;
    return false;
}

static bool tell_of_kill(const Sandbox *sandbox, const Outcome *outcome) {
    if (!is_kill(outcome))
        return false;
    console_print(stderr,
                  "%s was killed from outside or ran out of memory, and gets another try: %.*s\n",
                  sandbox->target->label, (int)strcspn(outcome->message, "\n"), outcome->message);
    return true;
}

bool sandbox_execute_pack(Sandbox *sandbox, Arena *arena, const Case *subjects, int count,
                          Packed *fates, Execution *executions, Outcome *whole_pack,
                          Diagnostic *diagnostic) {
    Request request = {.count = count, subjects};
    if (!prepare(sandbox, &request, diagnostic))
        return false;
    Reply *replies = ARENA_ARRAY(arena, Reply, count + 1);
    ChildEvent event = trade(sandbox, arena, &request, replies);
    int last_at_work = sandbox->child.progress->slot;
    bool whole = event == CHILD_REPLIED && replies[count].verdict == VERDICT_PASS;
    for (int slot = 0; slot < count; slot++) {
        const Reply *reply = &replies[slot];
        bool done = event == CHILD_REPLIED && answers(reply, &subjects[slot]) &&
                    (whole || reply->verdict != VERDICT_PASS || reply->effort.apart);
        fates[slot] = done                            ? PACKED_DONE
                      : whole || slot == last_at_work ? PACKED_SUSPECT
                                                      : PACKED_UNTRIED;
        if (done)
            executions[slot] = execution_of(reply);
        sandbox->proven |= done && reply->verdict == VERDICT_PASS;
    }
    if (event == CHILD_REPLIED) {
        sandbox->compiles_apart = replies[0].effort.apart;
        *whole_pack = execution_of(&replies[count]).outcome;
        stop_if_harmed(sandbox, whole_pack->verdict);
    } else {
        *whole_pack = close_after(sandbox, arena, event, limits_for(sandbox, &request));
    }
    if (never_arrived(whole_pack) || tell_of_kill(sandbox, whole_pack))
        whole_pack->verdict = VERDICT_INCONCLUSIVE;
    return event != CHILD_INTERRUPTED || diagnose(diagnostic, "interrupted");
}

static bool execute_as_it_is(Sandbox *sandbox, Arena *arena, const Case *subject,
                             Execution *execution, Diagnostic *diagnostic) {
    Outcome *outcome = &execution->outcome;
    if (!attempt(sandbox, arena, subject, execution, diagnostic))
        return false;
    // A child that died while it was idle says nothing about this case, and nor does one kill.
    bool was_killed = tell_of_kill(sandbox, outcome);
    if (!was_killed && !never_arrived(outcome))
        return true;
    sandbox->fresh = true;
    if (!attempt(sandbox, arena, subject, execution, diagnostic))
        return false;
    if (never_arrived(outcome))
        outcome->verdict = VERDICT_INTERNAL;
    if (was_killed && is_kill(outcome))
        outcome->message = arena_printf(
            arena,
            "%s\nThis came twice in a row. The compiler was killed from outside, or asked for more "
            "memory than there is.",
            outcome->message);
    return true;
}

static void add_effort(Arena *arena, Effort *sum, const Effort *part) {
    sum->compiles += part->compiles;
    sum->screened |= part->screened;
    for (int i = 0; i < part->rewrites.count; i++) {
        int at = 0;
        while (at < sum->rewrites.count &&
               strcmp(sum->rewrites.lines[at], part->rewrites.lines[i]) != 0)
            at++;
        if (at == sum->rewrites.count)
            ARENA_PUSH(arena, sum->rewrites.lines, sum->rewrites.count, part->rewrites.lines[i]);
    }
}

static bool execute_inlined(Sandbox *sandbox, Arena *arena, const Case *subject,
                            Execution *execution, Diagnostic *diagnostic) {
    RunResult *results = ARENA_ARRAY(arena, RunResult, subject->run_count);
    Effort effort = {0};
    int done = 0;
    do {
        Case inlined = aliases_inlined(arena, subject, done);
        if (!execute_as_it_is(sandbox, arena, &inlined, execution, diagnostic))
            return false;
        add_effort(arena, &effort, &execution->effort);
        for (int i = 0; i < execution->result_count; i++, done++)
            results[done] = aliases_restored(arena, &subject->program, &subject->runs[done],
                                             &execution->results[i]);
    } while (execution->outcome.verdict == VERDICT_PASS && done < subject->run_count);
    execution->results = results;
    execution->effort = effort;
    execution->result_count = done;
    return true;
}

bool sandbox_execute(Sandbox *sandbox, Arena *arena, const Case *subject, Execution *execution,
                     Diagnostic *diagnostic) {
    if (!case_has_aliases(subject))
        return execute_as_it_is(sandbox, arena, subject, execution, diagnostic);
    return sandbox_start(sandbox, diagnostic) &&
           (sandbox->takes_aliases ? execute_as_it_is : execute_inlined)(sandbox, arena, subject,
                                                                         execution, diagnostic);
}

void sandbox_stop(Sandbox *sandbox) {
    if (sandbox->child.pid)
        child_process_close(&sandbox->child, GRACE_SECONDS);
    sandbox->space = (SearchSpace){0};
    arena_free(&sandbox->greeting);
}
