// A campaign: a supervisor process, which owns the folder and the terminal, and worker processes,
// each of which generates cases, runs them in its own sandboxes and reduces what fails.
#ifndef EDGEWISE_CAMPAIGN_CAMPAIGN_H
#define EDGEWISE_CAMPAIGN_CAMPAIGN_H

#include "generators/options.h"
#include "harness/campaign/backend_stats.h"
#include "harness/campaign/shared_state.h"
#include "harness/campaign/steering.h"
#include "harness/engines/engine.h"
#include "harness/exec/target.h"

#define MOST_CASES ((uint64_t)1000 * 1000 * 1000 * 1000)

typedef struct {
    Targets targets;
    GeneratorOptions generator;
    uint64_t seed;
    uint64_t cases; // of all shards together; 0 for no limit
    double seconds; // 0 for no limit
    uint64_t shard, shard_count;
    int jobs;
    bool stop_at_first, steers;
    Engine engine;
} Plan;

// Fixed before the workers start, but for what is on the shared state.
typedef struct {
    const Plan *plan;
    Folder *folder;
    SharedState *shared;
    uint64_t first_case, end_case;
    double started, deadline;     // on the process clock
    uint64_t quota;               // the cases to run; steering looks beyond `end_case` for them
    FeatureStats *feature_stats;  // by target, in shared memory
    BackendStats **backend_stats; // by target
    char id[17];                  // of this run
    Moment date;                  // of its start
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
    int reducing;               // how many workers are
    const char *first_internal; // or NULL
    Moment started;
} Tally;

// Reruns the folder's findings, and then runs new cases until a limit of the plan or an interrupt,
// with its status on standard error. The tally counts only the new cases, and is filled even if the
// campaign could not go on.
bool campaign_run(Arena *arena, const Plan *plan, Folder *folder, Tally *tally,
                  Diagnostic *diagnostic);

Moment campaign_now(const Campaign *campaign);

// The tally's verdicts on one target.
void campaign_verdicts(const Campaign *campaign, const Tally *tally, int target,
                       int64_t verdicts[VERDICT_COUNT]);

// "case 7 of seed 0"
const char *campaign_case_name(Arena *arena, const Campaign *campaign, uint64_t index);

#endif
