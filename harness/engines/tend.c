// Read hatch.h first, then from tend_engine, at the end, upwards.
#include "harness/engines/tend.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "corpus/case/case_file.h"
#include "corpus/case/files.h"
#include "generators/generate.h"
#include "generators/random.h"
#include "harness/engines/command_lines.h"
#include "harness/engines/differential.h"
#include "harness/engines/instrumented.h"
#include "harness/engines/shelves.h"
#include "harness/evidence.h"
#include "harness/process.h"
#include "harness/supply.h"
#include "harness/triage.h"

enum { CASES_PER_RING = 32, GLANCE_MILLISECONDS = 50, MOST_DEATHS = 5, LONGEST_EXCERPT = 700 };
static const double GRACE_SECONDS = 5;

typedef struct {
    const Campaign *campaign;
    Desk *desk;
    Arena *arena; // reset after each ring
    Bench plain, instrumented;
    Random random;
    Hatch *hatch;
    int memory, bell;
    Launched engine;
    bool has_rung;
    int deaths;
} Tender;

static void count(const Tender *tender, Verdict verdict, int64_t cases) {
    tender->desk->verdicts[verdict] += cases;
    tender->desk->cases += cases;
}

static void collect_counts(const Tender *tender) {
    static const Verdict HARMLESS[] = {VERDICT_PASS, VERDICT_UNSUPPORTED, VERDICT_INCONCLUSIVE};
    for (int i = 0; i < COUNT_OF(HARMLESS); i++)
        count(tender, HARMLESS[i], atomic_exchange(&tender->hatch->verdicts[HARMLESS[i]], 0));
}

static Text take_input(const Tender *tender) {
    const Hatch *hatch = tender->hatch;
    Text input = {tender->arena};
    text_add_bytes(&input, hatch->input, hatch->length <= LONGEST_INPUT ? hatch->length : 0);
    return input;
}

static void add_to_census(const Tender *tender, const Case *subject, const Outcome *outcome) {
    const Campaign *campaign = tender->campaign;
    census_count(campaign->censuses[0], tender->arena, subject, outcome,
                 tender->plain.sandbox.version, campaign->date,
                 process_clock() - campaign->started);
}

static void take_sample(const Tender *tender) {
    Case subject;
    Diagnostic unused;
    Text input = take_input(tender);
    tender->hatch->has_sample = false;
    if (case_decode(tender->arena, input.bytes, input.length, &subject, &unused))
        add_to_census(tender, &subject, &(Outcome){VERDICT_PASS});
}

// The input is kept, since nothing else could bring it back.
static void note_internal(const Tender *tender, Text input, const char *message) {
    const Campaign *campaign = tender->campaign;
    const char *shelf =
        arena_printf(tender->arena, "%s/%s", campaign->folder->path, SHELF_INTERNAL);
    Diagnostic cause;
    if (folder_make(shelf, &cause) && shelf_add(shelf, input.bytes, input.length, &cause))
        diagnose(&cause, "an input of %s, now in %s: %s", engine_name(&campaign->plan->engine),
                 shelf, message);
    board_note_internal(campaign->board, &cause);
}

// The plain build has the first word, since that is what `replay` runs. If neither build fails in a
// process of its own, `outcome` stays as the engine saw it, for triage to call flaky.
static bool choose_bench(Tender *tender, const Trial *trial, Outcome *outcome, Bench **chosen,
                         Diagnostic *diagnostic) {
    Bench *benches[] = {&tender->plain, &tender->instrumented};
    *chosen = &tender->instrumented;
    for (int i = 0; i < COUNT_OF(benches); i++) {
        Execution execution;
        if (!judge_backend(&benches[i]->sandbox, tender->arena, trial, &execution, diagnostic))
            return false;
        Verdict verdict = execution.outcome.verdict;
        if (verdict_is_divergence(verdict) || verdict == VERDICT_INTERNAL) {
            *outcome = execution.outcome;
            *chosen = benches[i];
            return true;
        }
    }
    return true;
}

static bool follow_up(Tender *tender, Text input, Outcome *outcome, Diagnostic *diagnostic) {
    Trial trial;
    Survey unused;
    if (!differential_read(tender->arena, input.bytes, input.length, &(GeneratorOptions){0}, &trial,
                           &unused)) {
        *outcome = (Outcome){VERDICT_INTERNAL, .message = "the fuzz target failed on no case"};
        return true;
    }
    Triage triage = {tender->campaign, tender->desk, .arena = tender->arena};
    bool is_first = false;
    if (!choose_bench(tender, &trial, outcome, &triage.bench, diagnostic) ||
        (verdict_is_divergence(outcome->verdict) &&
         !triage_failure(&triage, &trial, outcome, &is_first, diagnostic)))
        return false;
    // A wrong result may come of a wild write, for which the next case should not be blamed.
    triage.bench->sandbox.fresh |= verdict_is_wrong_result(outcome->verdict);
    if (is_first)
        evidence_gather(tender->arena, tender->campaign, &tender->plain);
    if (hatch_is_sample(text_hash(input.bytes, input.length)))
        add_to_census(tender, &trial.subject, outcome);
    return true;
}

// Takes what a dead process has left in the hatch, if anything.
static bool take_failure(Tender *tender, Diagnostic *diagnostic) {
    Hatch *hatch = tender->hatch;
    if (hatch->turn == TURN_ENGINE)
        return true;
    Text input = take_input(tender);
    Outcome outcome = hatch_outcome(tender->arena, hatch);
    hatch_add_failed(hatch, text_hash(input.bytes, input.length));
    hatch->allowance--;
    hatch->turn = TURN_ENGINE;
    if (outcome.phase && strcmp(outcome.phase, PHASE_START) == 0)
        return diagnose(diagnostic, "backend %s cannot start in the fuzz target: %s",
                        tender->plain.sandbox.target->label, outcome.message);
    if (outcome.verdict != VERDICT_INTERNAL && !follow_up(tender, input, &outcome, diagnostic))
        return false;
    if (outcome.verdict == VERDICT_INTERNAL)
        note_internal(tender, input, outcome.message);
    count(tender, outcome.verdict, 1);
    return true;
}

// As in supply_reserve, the time is not up before something has been tested.
static bool is_over(const Tender *tender) {
    const Campaign *campaign = tender->campaign;
    return campaign->board->stopping || process_interrupted() ||
           process_clock() >= campaign->deadline + (tender->desk->cases ? 0 : GRACE_SECONDS);
}

// False if the campaign has no more cases for this worker.
static bool grant_cases(const Tender *tender) {
    Hatch *hatch = tender->hatch;
    if (hatch->allowance < 0 || hatch->allowance > CASES_PER_RING)
        hatch->allowance = 0;
    while (hatch->allowance < CASES_PER_RING && supply_reserve(tender->campaign))
        hatch->allowance++;
    return hatch->allowance > 0;
}

static bool start_engine(Tender *tender, Diagnostic *diagnostic) {
    const Plan *plan = tender->campaign->plan;
    const Target *target = tender->plain.sandbox.target;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return diagnose(diagnostic, "cannot make a socket: %s", strerror(errno));
    Command command = engine_command(tender->arena, &plan->engine,
                                     (int)(tender->desk - tender->campaign->board->desks),
                                     plan->jobs, random_next(&tender->random));
    command_aim(&command, target->label, target->config.fault, false);
    command_tether(&command, tender->memory, ends[1]);
    bool started = launched_start(&tender->engine, &command, diagnostic);
    close(ends[1]);
    tender->bell = ends[0];
    tender->has_rung = tender->hatch->retired = false;
    if (!started)
        close(tender->bell);
    return started;
}

// Old snapshots come to us to be reaped. Returns whether any of the engine's processes is left.
static bool reap(const Tender *tender) {
    pid_t pid;
    while ((pid = waitpid(-tender->engine.pid, NULL, WNOHANG)) > 0)
        continue;
    return pid == 0;
}

// A target ends at its next ring, when no file is half written; afl-fuzz tidies up on SIGTERM.
static void stop_engine(Tender *tender) {
    enum { GLANCE_MICROSECONDS = 1000 };
    pid_t group = tender->engine.pid;
    tender->hatch->allowance = 0;
    if (tender->campaign->plan->engine.kind == ENGINE_AFL && reap(tender))
        kill(-group, SIGTERM);
    close(tender->bell);
    for (double end = process_clock() + GRACE_SECONDS; reap(tender) && process_clock() < end;)
        usleep(GLANCE_MICROSECONDS);
    if (reap(tender))
        kill(-group, SIGKILL);
    while (waitpid(-group, NULL, 0) > 0)
        continue;
    launched_close(&tender->engine);
    collect_counts(tender);
}

static bool restart_engine(Tender *tender, bool on_case, Diagnostic *diagnostic) {
    bool expected = on_case || tender->hatch->retired;
    Diagnostic cause;
    diagnose(&cause, "the engine %s %s; its last output:\n%s",
             engine_name(&tender->campaign->plan->engine),
             tender->has_rung ? "died" : "did not start",
             launched_output(tender->arena, &tender->engine, LONGEST_EXCERPT));
    if (!expected && (!tender->has_rung || ++tender->deaths == MOST_DEATHS))
        return diagnose(diagnostic, "%s", cause.message);
    if (!expected) {
        board_note_internal(tender->campaign->board, &cause);
        count(tender, VERDICT_INTERNAL, 1);
    }
    int64_t allowance = tender->hatch->allowance;
    stop_engine(tender);
    tender->hatch->allowance = allowance;
    return start_engine(tender, diagnostic);
}

// A target that rings waits, and the bell closes with the last of them: either way the hatch is
// ours.
static bool answer(Tender *tender, bool *wanted, Diagnostic *diagnostic) {
    struct pollfd bell = {tender->bell, POLLIN};
    char byte;
    bool heard = poll(&bell, 1, GLANCE_MILLISECONDS) > 0;
    bool rung = heard && read(tender->bell, &byte, 1) == 1;
    reap(tender);
    collect_counts(tender);
    if (!heard)
        return true;
    if (tender->hatch->has_sample)
        take_sample(tender);
    bool on_case = tender->hatch->turn != TURN_ENGINE;
    if (!take_failure(tender, diagnostic))
        return false;
    if (!(*wanted = !is_over(tender) && grant_cases(tender)))
        return true;
    if (!rung)
        return restart_engine(tender, on_case, diagnostic);
    tender->has_rung = true;
    launched_forget_output(&tender->engine);
    send(tender->bell, &byte, 1, MSG_NOSIGNAL); // a death shows at the next poll
    return true;
}

static bool run_engine(Tender *tender, Diagnostic *diagnostic) {
    const Plan *plan = tender->campaign->plan;
    Generated proof;
    // The mutator could not say that the options admit no program.
    if (!generate_case(tender->arena, &plan->generator, plan->seed, 0, &proof, diagnostic) ||
        !sandbox_start(&tender->plain.sandbox, diagnostic))
        return false;
    bool wanted = supply_reserve(tender->campaign), going = true;
    if (!wanted)
        return true;
    tender->hatch->allowance = 1;
    if (!start_engine(tender, diagnostic))
        return false;
    for (; going && wanted && !is_over(tender); arena_reset(tender->arena))
        going = answer(tender, &wanted, diagnostic);
    if (tender->engine.pid > 0)
        stop_engine(tender);
    return going;
}

bool tend_engine(const Campaign *campaign, Desk *desk, Diagnostic *diagnostic) {
    const Plan *plan = campaign->plan;
    const Target *target = &plan->targets.items[0];
    Arena lasting = {0}, arena = {0};
    Tender tender = {campaign, desk, &arena};
    Hatch *hatch = tender.hatch = hatch_new(&tender.memory, diagnostic);
    if (!hatch)
        return false;
    uint64_t place[] = {plan->engine.history, plan->shard,
                        (uint64_t)(desk - campaign->board->desks)};
    tender.random = random_seeded(plan->seed, text_hash(place, sizeof place));
    hatch->options = plan->generator;
    hatch->timeout_seconds = target->timeout_seconds;
    hatch->keeps_snapshots = plan->engine.kind == ENGINE_LIBFUZZER;
    Target instrumented = instrumented_target(&lasting, &plan->engine, target);
    tender.plain = bench_make(&lasting, target);
    tender.instrumented = bench_make(&lasting, &instrumented);
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    bool done = run_engine(&tender, diagnostic);
    bench_stop(&tender.plain);
    bench_stop(&tender.instrumented);
    hatch_free(hatch, tender.memory);
    arena_free(&arena);
    arena_free(&lasting);
    return done;
}
