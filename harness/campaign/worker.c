// The hot loop: generate, run, compare.
#include "harness/campaign/worker.h"

#include "harness/campaign/engine_worker.h"
#include "harness/campaign/scheduler.h"
#include "harness/exec/pack.h"
#include "harness/support/process.h"
#include "harness/triage/evidence.h"
#include "harness/triage/triage.h"

typedef struct {
    const Campaign *campaign;
    WorkerStats *stats;
    SandboxPair *pairs; // by target
    Arena *arena;       // the round's
} Worker;

// As many cases as the greediest target compiles at once.
typedef struct {
    int count;
    ScheduledCase *cases;
    Pack *packs; // by target
} Round;

static bool judge_on(const Worker *worker, const Round *round, int target, int at,
                     Diagnostic *diagnostic) {
    const Campaign *campaign = worker->campaign;
    SandboxPair *pair = &worker->pairs[target];
    Pack *pack = &round->packs[target];
    if (!pack_judge(pack, at, diagnostic))
        return false;
    Outcome *outcome = &pack->executions[at].outcome;
    Triage triage = {campaign, worker->stats, target, pair, worker->arena, !pack->alone[at]};
    bool is_first = false;
    worker->stats->target = target;
    if (verdict_is_divergence(outcome->verdict) &&
        !triage_failure(&triage, &pack->checked_cases[at], outcome, &is_first, diagnostic))
        return false;
    // A wrong result may come of a wild write, for which the next case should not be blamed.
    pair->sandbox.fresh |= verdict_is_wrong_result(outcome->verdict);
    if (outcome->verdict == VERDICT_INTERNAL) {
        Diagnostic cause;
        diagnose(&cause, "%s on %s: %s",
                 campaign_case_name(worker->arena, campaign, round->cases[at].index),
                 pair->sandbox.target->label, outcome->message);
        shared_state_note_internal(campaign->shared, &cause);
    }
    // A new bug is no waste, and others tend to lie near it.
    if (is_first)
        evidence_gather(worker->arena, campaign, pair);
    else
        scheduler_note(campaign, target, worker->arena, &round->cases[at], outcome->verdict);
    return true;
}

// A case is counted once every target has judged it.
static bool run_case(const Worker *worker, const Round *round, int at, Diagnostic *diagnostic) {
    const Campaign *campaign = worker->campaign;
    int targets = campaign->plan->targets.count;
    for (int target = 0; target < targets; target++)
        if (!judge_on(worker, round, target, at, diagnostic))
            return false;
    for (int target = 0; target < targets; target++) {
        const Outcome *outcome = &round->packs[target].executions[at].outcome;
        worker->stats->verdicts[outcome->verdict]++;
        backend_stats_count(campaign->backend_stats[target], worker->arena,
                            &round->cases[at].checked.subject, outcome,
                            worker->pairs[target].sandbox.version, campaign->date,
                            process_clock() - campaign->started);
    }
    worker->stats->cases++;
    return true;
}

// No more than a fair share of a small campaign, which the other workers should help with.
static bool size_round(const Worker *worker, int *size, Diagnostic *diagnostic) {
    const Campaign *campaign = worker->campaign;
    *size = 1;
    for (int target = 0; target < campaign->plan->targets.count; target++) {
        Sandbox *sandbox = &worker->pairs[target].sandbox;
        if (!sandbox_start(sandbox, diagnostic))
            return false;
        int wanted = sandbox->window ? sandbox->window : sandbox->pack_size;
        *size = wanted > *size ? wanted : *size;
    }
    uint64_t share = (campaign->quota - 1) / (uint64_t)campaign->plan->jobs + 1;
    *size = (uint64_t)*size < share ? *size : (int)share;
    return true;
}

// The caller has reserved the first case.
static bool draw_round(const Worker *worker, Round *round, Diagnostic *diagnostic) {
    const Campaign *campaign = worker->campaign;
    int size, targets = campaign->plan->targets.count;
    if (!size_round(worker, &size, diagnostic))
        return false;
    *round = (Round){0, ARENA_ARRAY(worker->arena, ScheduledCase, size),
                     ARENA_ARRAY(worker->arena, Pack, targets)};
    CheckedCase *checked_cases = ARENA_ARRAY(worker->arena, CheckedCase, size);
    do {
        ScheduledCase *scheduled = &round->cases[round->count];
        if (!scheduler_next(campaign, worker->stats, worker->arena, scheduled, diagnostic))
            return false;
        checked_cases[round->count++] = scheduled->checked;
    } while (round->count < size && scheduler_reserve(campaign));
    for (int target = 0; target < targets; target++)
        round->packs[target] =
            pack_make(&worker->pairs[target].sandbox, worker->arena, checked_cases, round->count);
    return true;
}

static bool is_free_to_count(const Worker *worker, const Round *round, int at) {
    for (int target = 0; target < worker->campaign->plan->targets.count; target++) {
        const Pack *pack = &round->packs[target];
        if (pack->fates[at] != PACKED_DONE ||
            verdict_is_divergence(pack->executions[at].outcome.verdict))
            return false;
    }
    return true;
}

// What is left of a round when the time is up stays unfinished, for the next run on the folder.
static bool run_round(const Worker *worker, Diagnostic *diagnostic) {
    const Campaign *campaign = worker->campaign;
    Round round;
    if (!draw_round(worker, &round, diagnostic))
        return false;
    for (int at = 0; at < round.count; at++) {
        bool is_late = campaign->shared->stopping || process_clock() >= campaign->deadline;
        worker->stats->unfinished = round.cases[at].index;
        if (at > 0 && is_late && !is_free_to_count(worker, &round, at))
            return true;
        if (!run_case(worker, &round, at, diagnostic))
            return false;
    }
    worker->stats->unfinished = NO_CASE;
    return true;
}

static bool run_rounds(const Campaign *campaign, WorkerStats *stats, Diagnostic *diagnostic) {
    const Targets *targets = &campaign->plan->targets;
    Arena lasting = {0}, arena = {0};
    Worker worker = {campaign, stats, ARENA_ARRAY(&lasting, SandboxPair, targets->count), &arena};
    for (int target = 0; target < targets->count; target++)
        worker.pairs[target] = sandbox_pair_make(&lasting, &targets->items[target]);

    bool going = true;
    for (; going && scheduler_reserve(campaign); arena_reset(&arena))
        going = run_round(&worker, diagnostic);

    for (int target = 0; target < targets->count; target++)
        sandbox_pair_stop(&worker.pairs[target]);
    arena_free(&arena);
    arena_free(&lasting);
    return going;
}

void worker_run(const Campaign *campaign, WorkerStats *stats) {
    Diagnostic diagnostic;
    stats->unfinished = NO_CASE;
    bool done = campaign->plan->engine.kind == ENGINE_RANDOM
                    ? run_rounds(campaign, stats, &diagnostic)
                    : engine_worker_run(campaign, stats, &diagnostic);
    if (!done && !process_interrupted())
        shared_state_fail(campaign->shared, &diagnostic);
}
