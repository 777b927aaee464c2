// Which rewrites of one target have fired, and how often. Workers share it without a lock.
#ifndef EDGEWISE_CAMPAIGN_REACH_STATS_H
#define EDGEWISE_CAMPAIGN_REACH_STATS_H

#include "backends/backend.h"
#include "harness/campaign/shared_names.h"
#include "reports/reach.h"

// Feedback follows only this many of a target's rewrites, and the rarest of a case's.
enum { MOST_FOLLOWED = 1 << 12, MOST_FIRED = 48 };

// Zeroed, it knows nothing.
typedef struct {
    _Atomic int64_t cases, compiled, compiles; // as in Reach, of this run
    int64_t earlier_cases;                     // of the runs before
    SharedNames names, reasons;
    struct {
        _Atomic int64_t cases;
        int64_t earlier_cases;
        _Atomic float weight;
        _Atomic int reason; // 0 unless it is listed; then one more than its number in `reasons`
    } rewrites[MOST_SHARED_NAMES];
    _Atomic uint64_t pairs[MOST_FOLLOWED][MOST_FOLLOWED / 64]; // a bit for each that has fired
} ReachStats;

// The rewrites of one case, by number, the rarest first.
typedef struct {
    int count;
    uint16_t numbers[MOST_FIRED];
} Fired;

void reach_stats_restore(ReachStats *reach_stats, const Reach *earlier);
// Notes which rewrites the backend has.
void reach_stats_list(ReachStats *reach_stats, const SearchSpace *space);
void reach_stats_count(ReachStats *reach_stats, const Effort *effort);

Fired reach_stats_fired(ReachStats *reach_stats, const Lines *names);
// Notes that these have fired together, and returns whether some two never had.
bool reach_stats_add_pairs(ReachStats *reach_stats, const Fired *fired);

// How much a rewrite matters, up to 1; and that, divided by the cases that have woken it.
double reach_stats_weight(const ReachStats *reach_stats, int number);
double reach_stats_rarity(const ReachStats *reach_stats, int number);

// This run's part. Its texts last as long as the reach stats.
Reach reach_stats_record(Arena *arena, const ReachStats *reach_stats, const char *backend);

#endif
