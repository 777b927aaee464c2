#include "reports/history.h"

#include <stdlib.h>
#include <string.h>

#include "corpus/case/name_table.h"

static Counted *entry_for(Arena *arena, Counts *counts, const char *name) {
    for (int i = 0; i < counts->count; i++)
        if (strcmp(counts->items[i].name, name) == 0)
            return &counts->items[i];
    ARENA_PUSH(arena, counts->items, counts->count, (Counted){name});
    return &counts->items[counts->count - 1];
}

// Stays within what a JSON number holds exactly, whatever a damaged file has said.
static int64_t sum_of(int64_t a, int64_t b) {
    const int64_t most = (int64_t)1 << 53;
    return a + b < most ? a + b : most;
}

void counts_add(Arena *arena, Counts *counts, Counted more) {
    Counted *entry = entry_for(arena, counts, more.name);
    entry->count = sum_of(entry->count, more.count);
    if (!entry->example)
        entry->example = more.example;
}

const char *history_stream(Arena *arena, uint64_t seed, uint64_t shard, uint64_t shard_count) {
    return arena_printf(arena, "seed %llu shard %llu/%llu", (unsigned long long)seed,
                        (unsigned long long)shard, (unsigned long long)shard_count);
}

static bool take_number(const char **text, const char *before, uint64_t *number) {
    if (strncmp(*text, before, strlen(before)) != 0)
        return false;
    char *end;
    *number = strtoull(*text + strlen(before), &end, 10);
    *text = end;
    return true;
}

typedef struct {
    uint64_t seed, shard, shard_count;
} Stream;

static bool parse_stream(const char *text, Stream *stream) {
    return take_number(&text, "seed ", &stream->seed) &&
           take_number(&text, " shard ", &stream->shard) &&
           take_number(&text, "/", &stream->shard_count) && stream->shard_count > 0 && !*text;
}

bool history_stream_seed(const char *stream, uint64_t *seed) {
    return stream && take_number(&stream, "seed ", seed);
}

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

static bool share_cases(const char *one, const char *other) {
    Stream a, b;
    if (!parse_stream(one, &a) || !parse_stream(other, &b))
        return strcmp(one, other) == 0;
    uint64_t period = common_divisor(a.shard_count, b.shard_count);
    return a.seed == b.seed && a.shard % period == b.shard % period;
}

uint64_t history_next_case(const History *history, const char *stream) {
    int64_t next = 0;
    for (int i = 0; i < history->next.count; i++) {
        const Counted *entry = &history->next.items[i];
        if (entry->count > next && share_cases(entry->name, stream))
            next = entry->count;
    }
    return (uint64_t)next;
}

void history_advance(Arena *arena, History *history, const char *stream, uint64_t next_case) {
    Counted *entry = entry_for(arena, &history->next, stream);
    if ((int64_t)next_case > entry->count)
        entry->count = (int64_t)next_case;
}

const RunRecord *history_run(const History *history, const char *id) {
    for (int i = 0; i < history->run_count; i++)
        if (strcmp(history->runs[i].id, id) == 0)
            return &history->runs[i];
    return NULL;
}

const Track *history_track(const History *history, const char *id) {
    for (int i = 0; i < history->track_count; i++)
        if (strcmp(history->tracks[i].id, id) == 0)
            return &history->tracks[i];
    return NULL;
}

static int compare_starts(const void *one, const void *other) {
    const RunRecord *a = one, *b = other;
    return a->started != b->started ? (a->started < b->started ? -1 : 1) : strcmp(a->id, b->id);
}

static bool is_folded(const History *history, const RunRecord *run) {
    return history->folded.started > 0 && run->started <= history->folded.started;
}

static bool join_run(Arena *arena, History *history, const RunRecord *run) {
    for (RunRecord *own = history->runs; own < history->runs + history->run_count; own++) {
        if (strcmp(own->id, run->id) != 0)
            continue;
        bool further = run->milliseconds > own->milliseconds || run->finished > own->finished;
        if (further)
            *own = *run;
        return further;
    }
    ARENA_PUSH(arena, history->runs, history->run_count, *run);
    return true;
}

// Which runs a folded sum holds is no longer known. So it stands for all up to its time, and of two
// the larger is kept: a total may then be too low, but never too high.
bool history_join_runs(Arena *arena, History *history, const History *other) {
    bool brought = other->folded.cases > history->folded.cases;
    if (brought)
        history->folded = other->folded;
    int kept = 0;
    for (int i = 0; i < history->run_count; i++)
        if (!is_folded(history, &history->runs[i]))
            history->runs[kept++] = history->runs[i];
    history->run_count = kept;
    for (int i = 0; i < other->run_count; i++)
        if (!is_folded(history, &other->runs[i]))
            brought |= join_run(arena, history, &other->runs[i]);
    if (history->run_count > 0)
        qsort(history->runs, (size_t)history->run_count, sizeof(RunRecord), compare_starts);
    for (int i = 0; i < other->next.count; i++)
        history_advance(arena, history, other->next.items[i].name,
                        (uint64_t)other->next.items[i].count);
    return brought;
}

// `positions` are those of the sum's sightings.
static void add_run(RunRecord *sum, NameTable *positions, const RunRecord *run) {
    sum->cases = sum_of(sum->cases, run->cases);
    sum->milliseconds = sum_of(sum->milliseconds, run->milliseconds);
    sum->ended = run->ended > sum->ended ? run->ended : sum->ended;
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        sum->verdicts[verdict] = sum_of(sum->verdicts[verdict], run->verdicts[verdict]);
    Counts *totals = &sum->hits;
    for (int i = 0; i < run->hits.count; i++) {
        const Counted *hit = &run->hits.items[i];
        if (name_table_get(positions, hit->name) < 0) {
            name_table_set(positions, hit->name, totals->count);
            ARENA_PUSH(positions->arena, totals->items, totals->count, (Counted){hit->name});
        }
        Counted *total = &totals->items[name_table_get(positions, hit->name)];
        total->count = sum_of(total->count, hit->count);
    }
}

static RunRecord sum_between(Arena *arena, const History *history, Moment from, Moment to) {
    RunRecord sum = {0};
    NameTable positions = {arena};
    if (from == 0)
        add_run(&sum, &positions, &history->folded);
    for (int i = 0; i < history->run_count; i++)
        if (history->runs[i].started >= from && history->runs[i].started <= to)
            add_run(&sum, &positions, &history->runs[i]);
    return sum;
}

RunRecord history_sum(Arena *arena, const History *history, Moment from) {
    return sum_between(arena, history, from, INT64_MAX);
}

static void fold_oldest(Arena *arena, History *history) {
    Moment until = history->runs[history->run_count - MOST_RUN_RECORDS - 1].started;
    history->folded = sum_between(arena, history, 0, until);
    history->folded.started = until;
    history_join_runs(arena, history, &(History){0});
}

void history_trim(Arena *arena, History *history) {
    if (history->run_count > MOST_RUN_RECORDS)
        fold_oldest(arena, history);
    for (int age = DETAILED_RUNS; age < history->run_count; age++) {
        RunRecord *run = &history->runs[history->run_count - 1 - age];
        if (run->started >= history->since && age < MOST_DETAILED_RUNS)
            continue;
        for (BackendRecord *part = run->backends; part < run->backends + run->backend_count;
             part++) {
            part->surveyed = 0;
            part->cells = NULL;
            part->unsupported = (Counts){0};
        }
    }
}
