#include "harness/campaign/builds.h"

#include "harness/engines/instrumented.h"

Builds builds_make(Arena *arena, const Plan *plan) {
    Builds builds = {plan, ARENA_ARRAY(arena, SandboxPair, 2 * plan->targets.count)};
    if (plan->baseline)
        builds.baseline = arena_copy(arena, &(Sandbox){plan->baseline}, sizeof(Sandbox));
    for (int i = 0; i < plan->targets.count; i++) {
        const Target *target = &plan->targets.items[i];
        builds.pairs[i] = sandbox_pair_make(arena, target);
        if (plan->engine.kind == ENGINE_RANDOM)
            continue;
        Target instrumented = instrumented_target(arena, &plan->engine, target);
        builds.pairs[plan->targets.count + i] =
            sandbox_pair_make(arena, arena_copy(arena, &instrumented, sizeof instrumented));
    }
    return builds;
}

void builds_stop(Builds *builds) {
    for (int i = 0; i < 2 * builds->plan->targets.count; i++)
        sandbox_pair_stop(&builds->pairs[i]);
    if (builds->baseline)
        sandbox_stop(builds->baseline);
}

SandboxPair *builds_pair(const Builds *builds, int target, bool instrumented) {
    SandboxPair *pair = &builds->pairs[target + (instrumented ? builds->plan->targets.count : 0)];
    return pair->sandbox.target ? pair : NULL;
}
