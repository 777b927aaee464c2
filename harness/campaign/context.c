#include "harness/campaign/context.h"

#include <string.h>

#include "harness/support/process.h"

Moment campaign_now(const Campaign *campaign) {
    return campaign->date + (Moment)((process_clock() - campaign->started) * 1000);
}

// An engine has one target, and its cases pass no backend stats.
void campaign_verdicts(const Campaign *campaign, const Tally *tally, int target,
                       int64_t verdicts[VERDICT_COUNT]) {
    if (campaign->plan->targets.count == 1)
        memcpy(verdicts, tally->verdicts, sizeof tally->verdicts);
    else
        backend_stats_verdicts(campaign->backend_stats[target], verdicts);
}

const char *campaign_case_name(Arena *arena, const Campaign *campaign, uint64_t index) {
    if (campaign->plan->engine.kind != ENGINE_RANDOM)
        return arena_printf(arena, "a case of %s", engine_name(&campaign->plan->engine));
    return arena_printf(arena, "case %llu of seed %llu", (unsigned long long)index,
                        (unsigned long long)campaign->plan->seed);
}

int plan_find_target(const Plan *plan, const char *label) {
    for (int i = 0; i < plan->targets.count; i++)
        if (target_answers_to(&plan->targets.items[i], label))
            return i;
    return -1;
}
