// What each run of a campaign folder has reached of each backend. As in its history, a total is a
// sum over runs, so that logs can be joined again and again, and nothing counts twice.
#ifndef EDGEWISE_REACH_LOG_H
#define EDGEWISE_REACH_LOG_H

#include "reports/reach.h"
#include "reports/track.h"

// For each backend. The older ones are kept as a sum.
enum { MOST_REACH_RUNS = 64 };

typedef struct {
    const char *id; // "" for the sum of all runs that began up to `started`
    Moment started;
    Reach reach;
} ReachRun;

// Start with `ReachLog log = {arena}`.
typedef struct {
    Arena *arena;
    int count;
    ReachRun *runs;
} ReachLog;

// Shares the run's memory. Of two records of one run, the later one holds.
void reach_log_add(ReachLog *log, const ReachRun *run);
// The sums, one for each backend, with the rewrites that it has listed last. Returns how many.
int reach_log_totals(const ReachLog *log, Reach **totals);

void reach_log_write(const ReachLog *log, cJSON *document);
// Adds what the document has. False if it is not of this form.
bool reach_log_read(ReachLog *log, const cJSON *document);

#endif
