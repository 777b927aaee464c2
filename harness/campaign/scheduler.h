// Where a campaign's worker gets its next case: the next in order, or a worthy one of several.
#ifndef EDGEWISE_CAMPAIGN_SCHEDULER_H
#define EDGEWISE_CAMPAIGN_SCHEDULER_H

#include "harness/campaign/context.h"
#include "harness/exec/judge.h"

typedef struct {
    uint64_t index;
    CheckedCase checked;
    Features features; // empty while steering has no use for them
} ScheduledCase;

// Whether the campaign goes on. If so, the caller owes it one case.
bool scheduler_reserve(const Campaign *campaign);
// Fails only if the options admit no program.
bool scheduler_next(const Campaign *campaign, WorkerStats *stats, Arena *arena,
                    ScheduledCase *scheduled, Diagnostic *diagnostic);
// Tells steering what has come of the case on one target.
void scheduler_note(const Campaign *campaign, int target, Arena *arena, ScheduledCase *scheduled,
                    Verdict verdict);

#endif
