// What a campaign learns of its targets: how it comes from the folder into the memory that the
// workers share, and goes back.
#ifndef EDGEWISE_CAMPAIGN_LEARNING_H
#define EDGEWISE_CAMPAIGN_LEARNING_H

#include "harness/campaign/context.h"
#include "harness/exec/sandbox.h"

// Fills the campaign's `feature_stats`, `reach_stats`, `kept_cases` and `learning`. A file that
// cannot be read is told of on standard error, and its part starts afresh.
void learning_begin(Arena *arena, Campaign *campaign);
void learning_free(Campaign *campaign);

// After the reruns: drops the blame on a target where they have found a bug fixed.
void learning_note_reruns(const Campaign *campaign);
// For a worker whose sandbox runs: takes its rewrites, and drops the blame of another version.
void learning_note_backend(const Campaign *campaign, int target, const Sandbox *sandbox);

bool learning_save(const Campaign *campaign, Diagnostic *diagnostic);

#endif
