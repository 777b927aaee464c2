// The hot loop: generate, run, compare.
#include "harness/worker.h"

#include "harness/engines/tend.h"
#include "harness/evidence.h"
#include "harness/pack.h"
#include "harness/process.h"
#include "harness/supply.h"
#include "harness/triage.h"

typedef struct {
    const Campaign *campaign;
    Desk *desk;
    Bench *benches; // by target
    Arena *arena;   // the round's
} Worker;

// As many cases as the greediest target compiles at once.
typedef struct {
    int count;
    Supplied *cases;
    Pack *packs; // by target
} Round;

static bool judge_on(const Worker *worker, const Round *round, int target, int at,
                     Diagnostic *diagnostic) {
    const Campaign *campaign = worker->campaign;
    Bench *bench = &worker->benches[target];
    Pack *pack = &round->packs[target];
    if (!pack_judge(pack, at, diagnostic))
        return false;
    Outcome *outcome = &pack->executions[at].outcome;
    Triage triage = {campaign, worker->desk, target, bench, worker->arena, !pack->alone[at]};
    bool is_first = false;
    worker->desk->target = target;
    if (verdict_is_divergence(outcome->verdict) &&
        !triage_failure(&triage, &pack->trials[at], outcome, &is_first, diagnostic))
        return false;
    // A wrong result may come of a wild write, for which the next case should not be blamed.
    bench->sandbox.fresh |= verdict_is_wrong_result(outcome->verdict);
    if (outcome->verdict == VERDICT_INTERNAL) {
        Diagnostic cause;
        diagnose(&cause, "%s on %s: %s",
                 campaign_case_name(worker->arena, campaign, round->cases[at].index),
                 bench->sandbox.target->label, outcome->message);
        board_note_internal(campaign->board, &cause);
    }
    // A new bug is no waste, and others tend to lie near it.
    if (is_first)
        evidence_gather(worker->arena, campaign, bench);
    else
        supply_note(campaign, target, worker->arena, &round->cases[at], outcome->verdict);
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
        worker->desk->verdicts[outcome->verdict]++;
        census_count(campaign->censuses[target], worker->arena, &round->cases[at].trial.subject,
                     outcome, worker->benches[target].sandbox.version, campaign->date,
                     process_clock() - campaign->started);
    }
    worker->desk->cases++;
    return true;
}

// No more than a fair share of a small campaign, which the other workers should help with.
static bool size_round(const Worker *worker, int *size, Diagnostic *diagnostic) {
    const Campaign *campaign = worker->campaign;
    *size = 1;
    for (int target = 0; target < campaign->plan->targets.count; target++) {
        Sandbox *sandbox = &worker->benches[target].sandbox;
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
    *round = (Round){0, ARENA_ARRAY(worker->arena, Supplied, size),
                     ARENA_ARRAY(worker->arena, Pack, targets)};
    Trial *trials = ARENA_ARRAY(worker->arena, Trial, size);
    do {
        Supplied *supplied = &round->cases[round->count];
        if (!supply_case(campaign, worker->desk, worker->arena, supplied, diagnostic))
            return false;
        trials[round->count++] = supplied->trial;
    } while (round->count < size && supply_reserve(campaign));
    for (int target = 0; target < targets; target++)
        round->packs[target] =
            pack_make(&worker->benches[target].sandbox, worker->arena, trials, round->count);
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
        bool is_late = campaign->board->stopping || process_clock() >= campaign->deadline;
        worker->desk->unfinished = round.cases[at].index;
        if (at > 0 && is_late && !is_free_to_count(worker, &round, at))
            return true;
        if (!run_case(worker, &round, at, diagnostic))
            return false;
    }
    worker->desk->unfinished = NO_CASE;
    return true;
}

static bool run_rounds(const Campaign *campaign, Desk *desk, Diagnostic *diagnostic) {
    const Targets *targets = &campaign->plan->targets;
    Arena lasting = {0}, arena = {0};
    Worker worker = {campaign, desk, ARENA_ARRAY(&lasting, Bench, targets->count), &arena};
    for (int target = 0; target < targets->count; target++)
        worker.benches[target] = bench_make(&lasting, &targets->items[target]);

    bool going = true;
    for (; going && supply_reserve(campaign); arena_reset(&arena))
        going = run_round(&worker, diagnostic);

    for (int target = 0; target < targets->count; target++)
        bench_stop(&worker.benches[target]);
    arena_free(&arena);
    arena_free(&lasting);
    return going;
}

void worker_run(const Campaign *campaign, Desk *desk) {
    Diagnostic diagnostic;
    desk->unfinished = NO_CASE;
    bool done = campaign->plan->engine.kind == ENGINE_RANDOM
                    ? run_rounds(campaign, desk, &diagnostic)
                    : tend_engine(campaign, desk, &diagnostic);
    if (!done && !process_interrupted())
        board_fail(campaign->board, &diagnostic);
}
