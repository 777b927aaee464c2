// The sandboxes of one process of a campaign: a pair for each target, and with an engine another
// for its instrumented build.
#ifndef EDGEWISE_CAMPAIGN_BUILDS_H
#define EDGEWISE_CAMPAIGN_BUILDS_H

#include "harness/campaign/plan.h"

typedef struct {
    const Plan *plan;
    SandboxPair *pairs;
    Sandbox *baseline; // or NULL
} Builds;

Builds builds_make(Arena *arena, const Plan *plan);
void builds_stop(Builds *builds);

// NULL if the campaign has no such build.
SandboxPair *builds_pair(const Builds *builds, int target, bool instrumented);

#endif
