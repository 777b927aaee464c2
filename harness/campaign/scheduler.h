// Where a campaign's worker gets its next case: the next in order, or a worthy one of several.
#ifndef EDGEWISE_CAMPAIGN_SCHEDULER_H
#define EDGEWISE_CAMPAIGN_SCHEDULER_H

#include "harness/campaign/candidate.h"

// For one round of cases. Start with `Scheduler scheduler = {campaign, stats, arena, sandboxes}`.
typedef struct {
    const Campaign *campaign;
    WorkerStats *stats;
    Arena *arena;
    const Sandbox *const *sandboxes; // by target; they run while the cases are drawn

    bool has_settings;
    DrawnSettings settings;
    int arena_count;
    Arena **arenas; // of the cases that were chosen among several
} Scheduler;

// Whether the campaign goes on. If so, the caller owes it one case.
bool scheduler_reserve(const Campaign *campaign);
// How many of the `wanted` next cases would have the same settings, as far as can be told.
int scheduler_round_size(const Scheduler *scheduler, int wanted);
// Fails only if the options admit no program.
bool scheduler_next(Scheduler *scheduler, Candidate *scheduled, Diagnostic *diagnostic);
// Ends the life of its cases.
void scheduler_free(Scheduler *scheduler);

// Tells steering and feedback what has come of the case on one target.
void scheduler_note(const Campaign *campaign, int target, Arena *arena, Candidate *scheduled,
                    const Execution *execution);

#endif
