#include "reports/reach_log.h"

#include <stdlib.h>
#include <string.h>

void reach_log_add(ReachLog *log, const ReachRun *run) {
    for (ReachRun *own = log->runs; *run->id && own < log->runs + log->count; own++) {
        if (strcmp(own->id, run->id) != 0 || strcmp(own->reach.backend, run->reach.backend) != 0)
            continue;
        if (run->reach.cases > own->reach.cases)
            *own = *run;
        return;
    }
    ARENA_PUSH(log->arena, log->runs, log->count, *run);
}

typedef int64_t Combine(int64_t a, int64_t b);

// Stays within what a JSON number holds exactly, whatever a damaged file has said.
static int64_t sum_of(int64_t a, int64_t b) {
    const int64_t most = (int64_t)1 << 53;
    return a + b < most ? a + b : most;
}

static int64_t larger_of(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static void combine_counts(Reach *into, const Reach *more, Combine *combine) {
    into->cases = combine(into->cases, more->cases);
    into->compiled = combine(into->compiled, more->compiled);
    into->compiles = combine(into->compiles, more->compiles);
    for (const Reached *each = more->rewrites; each < more->rewrites + more->count; each++) {
        if (each->cases == 0)
            continue;
        Reached *own = reach_entry(into, each->name);
        own->cases = combine(own->cases, each->cases);
    }
}

static int compare_runs(const void *one, const void *other) {
    const ReachRun *a = one, *b = other;
    int by_backend = strcmp(a->reach.backend, b->reach.backend);
    if (by_backend || a->started == b->started)
        return by_backend ? by_backend : strcmp(a->id, b->id);
    return a->started < b->started ? -1 : 1;
}

// One backend's part of the log.
typedef struct {
    ReachRun folded;
    int count;
    const ReachRun *runs; // those after it, in order
    const Reach *latest;
} Series;

// Which runs a sum holds is no longer known. So it stands for all up to its time, and of two
// counts the larger is kept: a total may then be too low, but never too high.
static Series series_of(Arena *arena, const ReachRun *runs, int count) {
    Series series = {{"", 0, {runs->reach.backend, {arena}}}, count, runs, &runs[count - 1].reach};
    for (int i = 0; i < count; i++)
        if (!*runs[i].id)
            series.folded.started = runs[i].started;
    for (; series.count > 0 && series.runs->started <= series.folded.started; series.count--)
        combine_counts(&series.folded.reach, &series.runs++->reach, larger_of);
    for (; series.count > MOST_REACH_RUNS; series.count--) {
        series.folded.started = series.runs->started;
        combine_counts(&series.folded.reach, &series.runs++->reach, sum_of);
    }
    return series;
}

static int split_by_backend(const ReachLog *log, Series **series) {
    int count = 0;
    *series = NULL;
    ReachRun *runs = arena_copy(log->arena, log->runs, (size_t)log->count * sizeof *runs);
    qsort(runs, (size_t)log->count, sizeof *runs, compare_runs);
    for (int first = 0, end = 1; end <= log->count; end++) {
        if (end < log->count && strcmp(runs[end].reach.backend, runs[first].reach.backend) == 0)
            continue;
        ARENA_PUSH(log->arena, *series, count, series_of(log->arena, runs + first, end - first));
        first = end;
    }
    return count;
}

int reach_log_totals(const ReachLog *log, Reach **totals) {
    Series *series;
    int count = split_by_backend(log, &series);
    *totals = ARENA_ARRAY(log->arena, Reach, count);
    for (int i = 0; i < count; i++) {
        Reach total = series[i].folded.reach;
        for (int run = 0; run < series[i].count; run++)
            combine_counts(&total, &series[i].runs[run].reach, sum_of);
        const Reach *latest = series[i].latest;
        for (int at = 0; at < latest->count; at++)
            reach_entry(&total, latest->rewrites[at].name)->out_of_scope =
                latest->rewrites[at].out_of_scope;
        (*totals)[i] = total;
    }
    return count;
}

// Only a backend's last run needs to say which rewrites there are.
static void write_run(cJSON *object, const ReachRun *run, const Reach *listing) {
    const Reach *reach = &run->reach;
    document_set_text(object, "backend", reach->backend);
    document_set_text(object, "run", run->id);
    document_set_count(object, "started", run->started);
    document_set_count(object, "cases", reach->cases);
    document_set_count(object, "compiled", reach->compiled);
    document_set_count(object, "compiles", reach->compiles);
    cJSON *reached = document_section(object, "reached");
    for (int i = 0; i < reach->count; i++)
        if (reach->rewrites[i].cases > 0)
            cJSON_AddNumberToObject(reached, reach->rewrites[i].name,
                                    (double)reach->rewrites[i].cases);
    cJSON *listed = listing ? document_section(object, "listed") : NULL;
    for (int i = 0; listing && i < listing->count; i++)
        if (listing->rewrites[i].out_of_scope)
            cJSON_AddStringToObject(listed, listing->rewrites[i].name,
                                    listing->rewrites[i].out_of_scope);
}

void reach_log_write(const ReachLog *log, cJSON *document) {
    cJSON *list = document_list(document, "runs");
    Series *all;
    int count = split_by_backend(log, &all);
    for (const Series *series = all; series < all + count; series++) {
        if (series->folded.started > 0)
            write_run(document_append(list), &series->folded,
                      series->count ? NULL : series->latest);
        for (int i = 0; i < series->count; i++)
            write_run(document_append(list), &series->runs[i],
                      i == series->count - 1 ? series->latest : NULL);
    }
}

static bool read_run(Arena *arena, const cJSON *object, ReachRun *run) {
    *run = (ReachRun){document_copy_text(arena, object, "run"),
                      document_count(object, "started"),
                      {document_copy_text(arena, object, "backend"),
                       {arena},
                       .cases = document_count(object, "cases"),
                       document_count(object, "compiled"),
                       document_count(object, "compiles")}};
    Reach *reach = &run->reach;
    bool is_whole = run->id && run->started > 0 && reach->backend && reach->cases >= 0 &&
                    reach->compiled >= 0 && reach->compiles >= 0;
    for (const cJSON *item = document_first_member(object, "reached"); item; item = item->next) {
        is_whole &= document_as_count(item) >= 0;
        reach_entry(reach, item->string)->cases = document_as_count(item);
    }
    for (const cJSON *item = document_first_member(object, "listed"); item; item = item->next)
        reach_entry(reach, item->string)->out_of_scope =
            arena_printf(arena, "%s", cJSON_IsString(item) ? item->valuestring : "");
    return is_whole;
}

bool reach_log_read(ReachLog *log, const cJSON *document) {
    for (const cJSON *item = document_first_item(document, "runs"); item; item = item->next) {
        ReachRun run;
        if (!read_run(log->arena, item, &run))
            return false;
        reach_log_add(log, &run);
    }
    return cJSON_IsArray(cJSON_GetObjectItemCaseSensitive(document, "runs"));
}
