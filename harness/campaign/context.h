// What all parts of a running campaign see of it.
#ifndef EDGEWISE_CAMPAIGN_CONTEXT_H
#define EDGEWISE_CAMPAIGN_CONTEXT_H

#include "harness/campaign/backend_stats.h"
#include "harness/campaign/kept_cases.h"
#include "harness/campaign/plan.h"
#include "harness/campaign/steering.h"
#include "harness/triage/repeats.h"

// Seconds after a campaign's time is up, at which its workers are cut off; and all other work.
enum { WORKER_OVERTIME = 6, TOTAL_OVERTIME = 8 };

typedef struct Learning Learning;

// Fixed before the workers start, but for what is on the shared state.
typedef struct {
    const Plan *plan;
    Folder *folder;
    SharedState *shared;
    uint64_t first_case, end_case;
    double started, deadline;     // on the process clock
    uint64_t quota;               // the cases to run; steering looks beyond `end_case` for them
    FeatureStats *feature_stats;  // by target, in shared memory
    ReachStats *reach_stats;      // likewise
    KeptCases **kept_cases;       // by target
    BackendStats **backend_stats; // by target
    Learning *learning;
    Repeats *repeats;
    char id[17]; // of this run
    Moment date; // of its start
} Campaign;

typedef struct {
    const char *stream;
    uint64_t next_case;
    int64_t cases;
    int hit_count;
    Hit *hits;
} Checkpoint;

// What this run has come to.
typedef struct {
    Checkpoint checkpoint;
    int64_t verdicts[VERDICT_COUNT];
    double seconds;
    double activities[ACTIVITY_COUNT]; // the seconds of all processes together
    int queued;                        // failures that wait for triage
    int64_t *passes;                   // by target
    const char *first_internal;        // or NULL
    Moment started;
    int64_t shared_failures; // that the baseline has too
} Tally;

Moment campaign_now(const Campaign *campaign);

// The tally's verdicts on one target.
void campaign_verdicts(const Campaign *campaign, const Tally *tally, int target,
                       int64_t verdicts[VERDICT_COUNT]);

// The place in the plan of the target with that label, or -1.
int plan_find_target(const Plan *plan, const char *label);

// "case 7 of seed 0"
const char *campaign_case_name(Arena *arena, const Campaign *campaign, uint64_t index);

#endif
