// The hot loop: generate, run, compare.
#include "harness/worker.h"

#include "generators/generate.h"
#include "harness/process.h"
#include "harness/triage.h"

typedef struct {
    const Campaign *campaign;
    Desk *desk;
    Bench *benches; // by target
} Worker;

static bool judge_on(const Worker *worker, int target, Arena *arena, uint64_t index,
                     const Trial *trial, Verdict *verdict, Diagnostic *diagnostic) {
    const Campaign *campaign = worker->campaign;
    Bench *bench = &worker->benches[target];
    Execution execution;
    Outcome *outcome = &execution.outcome;
    if (!judge_backend(&bench->sandbox, arena, trial, &execution, diagnostic))
        return false;
    if (verdict_is_divergence(outcome->verdict) &&
        !triage_failure(&(Triage){campaign, worker->desk, target, bench, arena}, trial, outcome,
                        diagnostic))
        return false;
    if (outcome->verdict == VERDICT_INTERNAL) {
        Diagnostic cause;
        diagnose(&cause, "%s on %s: %s", campaign_case_name(arena, campaign, index),
                 bench->sandbox.target->label, outcome->message);
        board_note_internal(campaign->board, &cause);
    }
    *verdict = outcome->verdict;
    return true;
}

// A case is counted once every target has judged it.
static bool run_case(const Worker *worker, Arena *arena, uint64_t index, Diagnostic *diagnostic) {
    const Plan *plan = worker->campaign->plan;
    Generated generated;
    if (!generate_case(arena, &plan->generator, plan->seed, index, &generated, diagnostic))
        return false;
    const Trial trial = {generated.subject, generated.expectation};
    Verdict *verdicts = ARENA_ARRAY(arena, Verdict, plan->targets.count);
    for (int target = 0; target < plan->targets.count; target++)
        if (!judge_on(worker, target, arena, index, &trial, &verdicts[target], diagnostic))
            return false;
    for (int target = 0; target < plan->targets.count; target++)
        worker->desk->verdicts[verdicts[target]]++;
    worker->desk->cases++;
    return true;
}

static bool take_case(const Worker *worker, uint64_t *index) {
    const Campaign *campaign = worker->campaign;
    Board *board = campaign->board;
    // However short the time, a campaign that has tested nothing must not report success.
    bool out_of_time =
        process_clock() >= campaign->deadline && board->next_case > campaign->first_case;
    if (board->stopping || process_interrupted() || out_of_time)
        return false;
    *index = atomic_fetch_add(&board->next_case, campaign->plan->shard_count);
    return *index < campaign->end_case;
}

void worker_run(const Campaign *campaign, Desk *desk) {
    const Targets *targets = &campaign->plan->targets;
    Arena lasting = {0}, arena = {0};
    Worker worker = {campaign, desk, ARENA_ARRAY(&lasting, Bench, targets->count)};
    for (int target = 0; target < targets->count; target++)
        worker.benches[target] = bench_make(&lasting, &targets->items[target]);

    Diagnostic diagnostic;
    bool going = true;
    for (uint64_t index; going && take_case(&worker, &index); arena_reset(&arena)) {
        desk->unfinished = index;
        going = run_case(&worker, &arena, index, &diagnostic);
    }
    if (going)
        desk->unfinished = NO_CASE;
    else if (!process_interrupted())
        board_fail(campaign->board, &diagnostic);

    for (int target = 0; target < targets->count; target++)
        bench_stop(&worker.benches[target]);
    arena_free(&arena);
    arena_free(&lasting);
}
