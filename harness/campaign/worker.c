// The hot loop: generate, run, compare, and queue what fails.
#include "harness/campaign/worker.h"

#include <math.h>

#include "harness/campaign/engine_worker.h"
#include "harness/campaign/learning.h"
#include "harness/campaign/scheduler.h"
#include "harness/campaign/triage_budget.h"
#include "harness/exec/companions.h"
#include "harness/exec/pack.h"
#include "harness/support/process.h"

// A case that is cut off after this long, and this many times the longest so far, may be a hang.
static const double SUSPICIOUS_SECONDS = 5, SUSPICIOUS_FACTOR = 3;

typedef struct {
    const Campaign *campaign;
    const Triager *triager;
    WorkerStats *stats;
    Arena *arena;    // the round's
    double *longest; // by target: the seconds of its slowest answer
} Worker;

// As many cases as the greediest target compiles at once.
typedef struct {
    int count;
    Candidate *cases;
    Pack *packs; // by target
    int *seen;   // by target: how many of the cases have been counted
} Round;

static Sandbox *sandbox_of(const Worker *worker, int target) {
    return &builds_pair(&worker->triager->builds, target, false)->sandbox;
}

static bool enqueue(const Worker *worker, int target, Pending pending, Diagnostic *diagnostic) {
    if (companions_exist(&pending.subject))
        pending.outcome.layer = LAYER_PACK;
    return queued_failure_add(worker->triager, worker->arena, target, sandbox_of(worker, target),
                              &pending, diagnostic);
}

static void count(const Worker *worker, int target, Candidate *scheduled,
                  const Execution *execution) {
    const Campaign *campaign = worker->campaign;
    const Outcome *outcome = &execution->outcome;
    worker->stats->verdicts[outcome->verdict]++;
    backend_stats_count(campaign->backend_stats[target], worker->arena, &scheduled->checked.subject,
                        outcome, sandbox_of(worker, target)->version, campaign->date,
                        process_clock() - campaign->started);
    scheduler_note(campaign, target, worker->arena, scheduled, execution);
    if (outcome->verdict != VERDICT_INTERNAL)
        return;
    Diagnostic cause;
    diagnose(&cause, "%s%s on %s: %s", scheduled->parent_target < 0 ? "" : "a mutant before ",
             campaign_case_name(worker->arena, campaign, scheduled->index),
             campaign->plan->targets.items[target].label, outcome->message);
    shared_state_note_internal(campaign->shared, &cause);
}

// What the round has shown, or may yet have shown, must not pass for nothing once it is cut off.
static bool enqueue_rest(const Worker *worker, const Round *round, int target, bool may_hang,
                         Diagnostic *diagnostic) {
    const Pack *pack = &round->packs[target];
    for (int at = round->seen[target]; at < round->count; at++) {
        Pending pending = {
            .subject = pack->checked_cases[at].subject,
            {VERDICT_TIMEOUT, PHASE_RUN, "the campaign ended before this case had its verdict"},
            .is_suspicion = true};
        if (pack->fates[at] == PACKED_DONE)
            pending = (Pending){.subject = pack_case(pack, at), pack->executions[at].outcome};
        bool is_open = pack->fates[at] == PACKED_DONE
                           ? verdict_is_divergence(pending.outcome.verdict)
                           : may_hang || pack_has_failed_with(pack, at);
        if (is_open && !enqueue(worker, target, pending, diagnostic))
            return false;
    }
    return true;
}

static bool judge_on(const Worker *worker, const Round *round, int target, bool *may_hang,
                     Diagnostic *diagnostic) {
    Pack *pack = &round->packs[target];
    int at = round->seen[target];
    double started = process_clock(), *longest = &worker->longest[target];
    pack->sandbox->may_screen = pack->sandbox->wants_rewrites = true;
    bool judged = pack_judge(pack, at, diagnostic);
    pack->sandbox->may_screen = pack->sandbox->wants_rewrites = false;
    double seconds = process_clock() - started;
    *may_hang = !judged && seconds > fmax(SUSPICIOUS_SECONDS, SUSPICIOUS_FACTOR * *longest);
    if (!judged)
        return false;
    const Outcome *outcome = &pack->executions[at].outcome;
    *longest = outcome->verdict == VERDICT_TIMEOUT ? *longest : fmax(*longest, seconds);
    if (verdict_is_divergence(outcome->verdict) &&
        !enqueue(worker, target,
                 (Pending){.subject = pack_case(pack, at),
                           *outcome,
                           .counted = verdict_name(outcome->verdict)},
                 diagnostic))
        return false;
    worker->triager->may_be_spoilt[target] |= verdict_is_wrong_result(outcome->verdict);
    round->seen[target]++;
    count(worker, target, &round->cases[at], &pack->executions[at]);
    return true;
}

static bool enqueue_pack_failures(const Worker *worker, const Round *round, int target,
                                  Diagnostic *diagnostic) {
    PackFailure *failures;
    int count = pack_failures(&round->packs[target], &failures);
    for (const PackFailure *failure = failures; failure < failures + count; failure++)
        if (!enqueue(worker, target,
                     (Pending){.subject = failure->subject,
                               failure->outcome,
                               .is_suspicion = failure->may_be_explained,
                               .counted = verdict_name(VERDICT_PASS)},
                     diagnostic))
            return false;
    return true;
}

// No more than a fair share of a small campaign, which the other workers should help with.
static bool size_round(const Worker *worker, int *size, Diagnostic *diagnostic) {
    const Campaign *campaign = worker->campaign;
    *size = 1;
    for (int target = 0; target < campaign->plan->targets.count; target++) {
        Sandbox *sandbox = sandbox_of(worker, target);
        sandbox->fresh |= worker->triager->may_be_spoilt[target];
        worker->triager->may_be_spoilt[target] = false;
        if (!sandbox->child.pid)
            time_log_enter(&worker->stats->time, ACTIVITY_START);
        if (!sandbox_start(sandbox, diagnostic))
            return false;
        learning_note_backend(campaign, target, sandbox);
        int wanted = sandbox->window ? sandbox->window : sandbox->pack_size;
        *size = wanted > *size ? wanted : *size;
    }
    uint64_t share = (campaign->quota - 1) / (uint64_t)campaign->plan->jobs + 1;
    *size = (uint64_t)*size < share ? *size : (int)share;
    return true;
}

// The caller has reserved the first case.
static bool draw_round(const Worker *worker, Scheduler *scheduler, Round *round,
                       Diagnostic *diagnostic) {
    const Campaign *campaign = worker->campaign;
    int size, targets = campaign->plan->targets.count;
    if (!size_round(worker, &size, diagnostic))
        return false;
    size = scheduler_round_size(scheduler, size);
    time_log_enter(&worker->stats->time, ACTIVITY_GENERATE);
    *round = (Round){0, ARENA_ARRAY(worker->arena, Candidate, size),
                     ARENA_ARRAY(worker->arena, Pack, targets),
                     ARENA_ARRAY(worker->arena, int, targets)};
    CheckedCase *checked_cases = ARENA_ARRAY(worker->arena, CheckedCase, size);
    do {
        Candidate *scheduled = &round->cases[round->count];
        if (!scheduler_next(scheduler, scheduled, diagnostic))
            return false;
        checked_cases[round->count++] = scheduled->checked;
    } while (round->count < size && scheduler_reserve(campaign));
    for (int target = 0; target < targets; target++)
        round->packs[target] =
            pack_make(sandbox_of(worker, target), worker->arena, checked_cases, round->count);
    return true;
}

static bool cut_off(const Worker *worker, const Round *round, int hanging_target,
                    Diagnostic *diagnostic) {
    for (int target = 0; target < worker->campaign->plan->targets.count; target++)
        if (!enqueue_rest(worker, round, target, target == hanging_target, diagnostic))
            return false;
    return true;
}

// What is left of a round that is cut off stays unfinished, for the next run on the folder.
static bool run_round(const Worker *worker, Scheduler *scheduler, Diagnostic *diagnostic) {
    int targets = worker->campaign->plan->targets.count;
    Round round;
    if (!draw_round(worker, scheduler, &round, diagnostic))
        return process_interrupted();
    time_log_enter(&worker->stats->time, ACTIVITY_RUN);
    for (int at = 0; at < round.count; at++, worker->stats->cases++) {
        worker->stats->unfinished = round.cases[at].index;
        for (int target = 0; target < targets; target++) {
            bool may_hang;
            if (!judge_on(worker, &round, target, &may_hang, diagnostic))
                return process_interrupted() &&
                       cut_off(worker, &round, may_hang ? target : -1, diagnostic);
        }
    }
    worker->stats->unfinished = NO_CASE;
    for (int target = 0; target < targets; target++)
        if (!enqueue_pack_failures(worker, &round, target, diagnostic))
            return false;
    return true;
}

static bool run_rounds(TriageBudget *budget, Diagnostic *diagnostic) {
    const Triager *triager = budget->triager;
    const Campaign *campaign = triager->campaign;
    Arena lasting = {0}, arena = {0};
    Worker worker = {campaign, triager, triager->stats, &arena,
                     ARENA_ARRAY(&lasting, double, campaign->plan->targets.count)};
    const Sandbox **sandboxes =
        ARENA_ARRAY(&lasting, const Sandbox *, campaign->plan->targets.count);
    for (int target = 0; target < campaign->plan->targets.count; target++)
        sandboxes[target] = sandbox_of(&worker, target);

    bool going = triage_budget_catch_up(budget, diagnostic);
    for (; going && triage_budget_allows_cases(budget) && scheduler_reserve(campaign);
         arena_reset(&arena)) {
        Scheduler scheduler = {campaign, triager->stats, &arena, sandboxes};
        going = run_round(&worker, &scheduler, diagnostic);
        scheduler_free(&scheduler);
        going = going && triage_budget_catch_up(budget, diagnostic);
    }
    arena_free(&arena);
    arena_free(&lasting);
    return going;
}

void worker_run(const Campaign *campaign, WorkerStats *stats) {
    process_keep_freed_memory();
    Arena arena = {0};
    Triager triager = {campaign, stats, builds_make(&arena, campaign->plan),
                       ARENA_ARRAY(&arena, bool, campaign->plan->targets.count)};
    TriageBudget budget = {&triager};
    Diagnostic diagnostic;
    stats->unfinished = NO_CASE;
    process_set_cutoff(campaign->deadline + WORKER_OVERTIME);
    bool has_engine = campaign->plan->engine.kind != ENGINE_RANDOM && !campaign->plan->only_triages;
    // The baseline starts now, so that one which cannot run is told of even if nothing fails.
    Sandbox *baseline = triager.builds.baseline;
    bool done =
        (!baseline || sandbox_start(baseline, &diagnostic) || process_interrupted() ||
         diagnose_within(&diagnostic, "--baseline")) &&
        (has_engine ? engine_worker_run(&budget, &diagnostic) : run_rounds(&budget, &diagnostic)) &&
        triage_budget_drain(&budget, &diagnostic);
    if (!done)
        shared_state_fail(campaign->shared, &diagnostic);
    time_log_stop(&stats->time);
    builds_stop(&triager.builds);
    triage_budget_free(&budget);
    arena_free(&arena);
}
