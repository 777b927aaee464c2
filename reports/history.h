// What a campaign folder remembers: its runs, where each stream of cases stands, and each finding's
// track. A run has an id of its own and every total is a sum over runs, so that histories can be
// joined again and again, copies and all, and nothing counts twice.
#ifndef EDGEWISE_HISTORY_H
#define EDGEWISE_HISTORY_H

#include "reports/matrix.h"
#include "reports/track.h"

typedef struct {
    const char *name;
    int64_t count;
    const char *example; // or NULL
} Counted;

typedef struct {
    int count;
    Counted *items;
} Counts;

// Adds to the entry of that name, which is made if need be. Keeps the pointers.
void counts_add(Arena *arena, Counts *counts, Counted more);

typedef int64_t CellCounts[FATE_COUNT];

// One backend's part in a run.
typedef struct {
    const char *backend, *version;
    int64_t verdicts[VERDICT_COUNT];
    // The details, which only recent runs keep.
    int64_t surveyed;   // the cases that `cells` counts
    CellCounts *cells;  // MATRIX_CELLS of them, or NULL
    Counts unsupported; // by reason
} BackendRecord;

// One run of `fuzz`.
typedef struct {
    const char *id;
    const char *edgewise; // its version; NULL for a sum of runs that are not known one by one
    const char *stream, *planted; // each may be NULL
    Moment started, ended;
    bool finished; // false while it runs, and if it was killed
    int64_t cases, milliseconds;
    int64_t verdicts[VERDICT_COUNT];
    Counts hits; // by the id that the finding had then
    int backend_count;
    BackendRecord *backends;
} RunRecord;

enum { MOST_RUN_RECORDS = 2000, DETAILED_RUNS = 30, MOST_DETAILED_RUNS = 256 };

typedef struct {
    int run_count;
    RunRecord *runs;  // by their start
    RunRecord folded; // the sum of those that have given way; `started` is that of the last
    Moment since;     // when the runs began that the tracks' news is of
    Counts next;      // by stream: the first case that no run has finished
    int track_count;
    Track *tracks;
} History;

// "seed 0 shard 1/4": the cases of a seed whose number leaves that remainder.
const char *history_stream(Arena *arena, uint64_t seed, uint64_t shard, uint64_t shard_count);
// `stream` may be NULL.
bool history_stream_seed(const char *stream, uint64_t *seed);
// No case of the stream from this one on has been run, however the seed was sharded before.
uint64_t history_next_case(const History *history, const char *stream);
void history_advance(Arena *arena, History *history, const char *stream, uint64_t next_case);

// These two give NULL if there is none.
const RunRecord *history_run(const History *history, const char *id);
const Track *history_track(const History *history, const char *id);

// Takes the runs and the streams of `other`, and shares its memory. Tracks are left to the caller,
// who knows which ids are one finding. Returns whether any run was new, or had got further.
bool history_join_runs(Arena *arena, History *history, const History *other);
// Drops the details of old runs, and folds the oldest beyond MOST_RUN_RECORDS.
void history_trim(Arena *arena, History *history);

// Cases, time, verdicts and sightings of the runs that began at `from` or later; with 0, of all.
RunRecord history_sum(Arena *arena, const History *history, Moment from);

#endif
