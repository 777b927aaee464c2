// What a run has put to one target, and what came of it. It lives in memory that the workers share.
#ifndef EDGEWISE_CAMPAIGN_BACKEND_STATS_H
#define EDGEWISE_CAMPAIGN_BACKEND_STATS_H

#include "harness/campaign/shared_state.h"
#include "reports/result.h"

typedef struct BackendStats BackendStats;

BackendStats *backend_stats_new(SharedState *shared);
void backend_stats_free(BackendStats *backend_stats);

// A worker's call for each verdict, `seconds` into a run that began at `started`. `version` is that
// of what is under test. The matrix counts only a sample of the cases on a fast target.
void backend_stats_count(BackendStats *backend_stats, Arena *arena, const Case *subject,
                         const Outcome *outcome, const char *version, Moment started,
                         double seconds);

// Triage has found that a verdict should have been another.
void backend_stats_amend(BackendStats *backend_stats, Verdict counted, Verdict right);

void backend_stats_verdicts(const BackendStats *backend_stats, int64_t verdicts[VERDICT_COUNT]);
// Copies for the folder. The record has no verdicts, and until one is counted, an empty version.
BackendRecord backend_stats_record(Arena *arena, BackendStats *backend_stats, const char *backend);
CoveredCell *backend_stats_coverage(Arena *arena, BackendStats *backend_stats);

#endif
