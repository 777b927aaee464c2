// What a campaign is asked to do.
#ifndef EDGEWISE_CAMPAIGN_PLAN_H
#define EDGEWISE_CAMPAIGN_PLAN_H

#include "generators/options.h"
#include "harness/engines/engine.h"
#include "harness/triage/known_match.h"

#define MOST_CASES ((uint64_t)1000 * 1000 * 1000 * 1000)

typedef struct {
    Targets targets;
    const Target *baseline; // or NULL
    GeneratorOptions generator;
    uint64_t seed;
    uint64_t cases; // of all shards together; 0 for no limit
    double seconds; // 0 for no limit
    uint64_t shard, shard_count;
    int jobs;
    bool stop_at_first, steers;
    bool uses_feedback, varies_settings;
    bool only_queues;  // it triages nothing
    bool only_triages; // it reruns no finding, and runs no new case
    Engine engine;
    KnownMatcher known; // zeroed without a known-issues file
} Plan;

// Whether some failures do not fail the run, so that only triage can tell whether it passes.
static inline bool plan_excuses_failures(const Plan *plan) {
    return plan->known.known || plan->baseline;
}

#endif
