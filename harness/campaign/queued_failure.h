// One failure of a campaign's queue: how it gets there, and what its triage leads to.
#ifndef EDGEWISE_CAMPAIGN_QUEUED_FAILURE_H
#define EDGEWISE_CAMPAIGN_QUEUED_FAILURE_H

#include "harness/campaign/builds.h"
#include "harness/campaign/context.h"
#include "harness/store/queue.h"

// What a worker has to triage with.
typedef struct {
    const Campaign *campaign;
    WorkerStats *stats;
    Builds builds;
    // By target. A wrong result may come of a wild write, for which the next case should not be
    // blamed.
    bool *may_be_spoilt;
} Triager;

// Saves a failure that the sandbox has just shown, of which `pending` has the case, the outcome and
// the flags.
bool queued_failure_add(const Triager *triager, Arena *arena, int target, const Sandbox *sandbox,
                        Pending *pending, Diagnostic *diagnostic);

// Takes the claimed failure as far as it gets by `deadline`. `is_ours` is cleared if this campaign
// cannot: the file is damaged or of another backend, or its case no longer runs. Fails if the
// campaign cannot go on.
bool queued_failure_triage(const Triager *triager, Arena *arena, const char *name, double deadline,
                           bool *is_ours, Diagnostic *diagnostic);

#endif
