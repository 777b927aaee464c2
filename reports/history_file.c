#include "reports/history_file.h"

#include <string.h>

static const char VERSION_KEY[] = "edgewise_campaign";
static const char *const NEWS_NAMES[NEWS_COUNT] = {NULL, "found", "come-back", "fixed"};

static void write_counts(cJSON *object, const char *key, const Counts *counts) {
    cJSON *section = document_section(object, key);
    for (int i = 0; i < counts->count; i++)
        document_set_count(section, counts->items[i].name, counts->items[i].count);
}

static void write_verdicts(cJSON *object, const int64_t verdicts[VERDICT_COUNT]) {
    cJSON *section = document_section(object, "verdicts");
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (verdicts[verdict] > 0)
            document_set_count(section, verdict_name((Verdict)verdict), verdicts[verdict]);
}

static void write_backend(Arena *scratch, cJSON *object, const BackendRecord *part) {
    document_set_text(object, "backend", part->backend);
    document_set_text(object, "version", part->version);
    write_verdicts(object, part->verdicts);
    if (!part->cells)
        return;
    document_set_count(object, "surveyed", part->surveyed);
    cJSON *cells = document_section(object, "cells");
    for (int cell = 0; cell < MATRIX_CELLS; cell++)
        if (memcmp(part->cells[cell], (CellCounts){0}, sizeof(CellCounts)) != 0)
            document_add_counts(cells, matrix_cell_name(scratch, cell), part->cells[cell],
                                FATE_COUNT);
    cJSON *reasons = document_list(object, "unsupported");
    for (int i = 0; i < part->unsupported.count; i++) {
        cJSON *entry = document_append(reasons);
        document_set_text(entry, "reason", part->unsupported.items[i].name);
        document_set_count(entry, "count", part->unsupported.items[i].count);
        document_set_text(entry, "example", part->unsupported.items[i].example);
    }
}

static void write_run(Arena *scratch, cJSON *object, const RunRecord *run) {
    document_set_text(object, "id", run->id);
    document_set_text(object, "edgewise", run->edgewise);
    document_set_text(object, "stream", run->stream);
    document_set_text(object, "planted", run->planted);
    document_set_count(object, "started", run->started);
    document_set_count(object, "ended", run->ended);
    document_set_flag(object, "finished", run->finished);
    document_set_count(object, "cases", run->cases);
    document_set_count(object, "milliseconds", run->milliseconds);
    write_verdicts(object, run->verdicts);
    write_counts(object, "counts", &run->hits);
    cJSON *backends = document_list(object, "backends");
    for (int i = 0; i < run->backend_count; i++)
        write_backend(scratch, document_append(backends), &run->backends[i]);
}

static void write_track(cJSON *object, const Track *track) {
    document_set_text(object, "id", track->id);
    document_set_text(object, "news", NEWS_NAMES[track->news]);
    cJSON *checks = document_list(object, "checks");
    for (const Checkup *check = track->checks; check < track->checks + track->check_count;
         check++) {
        cJSON *entry = document_append(checks);
        document_set_count(entry, "at", check->at);
        document_set_flag(entry, "fails", check->fails);
        document_set_text(entry, "version", check->version);
    }
}

cJSON *history_write(const History *history) {
    Arena scratch = {0};
    cJSON *document = cJSON_CreateObject();
    document_set_count(document, VERSION_KEY, FOLDER_FORMAT_VERSION);
    // These two are for other readers.
    RunRecord total = history_sum(&scratch, history, 0);
    document_set_count(document, "cases", total.cases);
    write_counts(document, "counts", &total.hits);

    write_counts(document, "next", &history->next);
    document_set_count(document, "since", history->since);
    cJSON *tracks = document_list(document, "findings"), *runs = document_list(document, "runs");
    for (int i = 0; i < history->track_count; i++)
        write_track(document_append(tracks), &history->tracks[i]);
    for (int i = 0; i < history->run_count; i++)
        write_run(&scratch, document_append(runs), &history->runs[i]);
    if (history->folded.started > 0)
        write_run(&scratch, document_section(document, "folded"), &history->folded);
    arena_free(&scratch);
    return document;
}

static int64_t count_or_zero(const cJSON *object, const char *key) {
    int64_t count = document_count(object, key);
    return count < 0 ? 0 : count;
}

static const char *text_or_empty(Arena *arena, const cJSON *object, const char *key) {
    const char *text = document_copy_text(arena, object, key);
    return text ? text : "";
}

static Counts read_counts(Arena *arena, const cJSON *object, const char *key) {
    Counts counts = {0};
    for (const cJSON *entry = document_first_member(object, key); entry; entry = entry->next)
        if (document_as_count(entry) >= 0)
            ARENA_PUSH(
                arena, counts.items, counts.count,
                (Counted){arena_printf(arena, "%s", entry->string), document_as_count(entry)});
    return counts;
}

static void read_verdicts(const cJSON *object, int64_t verdicts[VERDICT_COUNT]) {
    const cJSON *section = cJSON_GetObjectItemCaseSensitive(object, "verdicts");
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        verdicts[verdict] = count_or_zero(section, verdict_name((Verdict)verdict));
}

static BackendRecord read_backend(Arena *arena, const cJSON *object) {
    BackendRecord part = {text_or_empty(arena, object, "backend"),
                          text_or_empty(arena, object, "version"),
                          .surveyed = count_or_zero(object, "surveyed")};
    read_verdicts(object, part.verdicts);
    if (document_count(object, "surveyed") < 0)
        return part;
    part.cells = ARENA_ARRAY(arena, CellCounts, MATRIX_CELLS);
    for (const cJSON *entry = document_first_member(object, "cells"); entry; entry = entry->next) {
        int cell = matrix_find_cell(entry->string);
        CellCounts counts;
        document_counts(entry, counts, FATE_COUNT);
        for (int fate = 0; cell >= 0 && fate < FATE_COUNT; fate++)
            part.cells[cell][fate] = counts[fate] < 0 ? 0 : counts[fate];
    }
    for (const cJSON *item = document_first_item(object, "unsupported"); item; item = item->next)
        counts_add(arena, &part.unsupported,
                   (Counted){text_or_empty(arena, item, "reason"), count_or_zero(item, "count"),
                             document_copy_text(arena, item, "example")});
    return part;
}

static RunRecord read_run(Arena *arena, const cJSON *object) {
    RunRecord run = {.id = text_or_empty(arena, object, "id"),
                     .edgewise = document_copy_text(arena, object, "edgewise"),
                     .stream = document_copy_text(arena, object, "stream"),
                     .planted = document_copy_text(arena, object, "planted"),
                     .started = count_or_zero(object, "started"),
                     .ended = count_or_zero(object, "ended"),
                     .finished = document_flag(object, "finished"),
                     .cases = count_or_zero(object, "cases"),
                     .milliseconds = count_or_zero(object, "milliseconds"),
                     .hits = read_counts(arena, object, "counts")};
    read_verdicts(object, run.verdicts);
    for (const cJSON *item = document_first_item(object, "backends"); item; item = item->next)
        ARENA_PUSH(arena, run.backends, run.backend_count, read_backend(arena, item));
    return run;
}

static void read_track(Arena *arena, const cJSON *object, History *history) {
    Track track = {text_or_empty(arena, object, "id")};
    const char *news = document_text(object, "news");
    for (int kind = NEWS_FOUND; news && kind < NEWS_COUNT; kind++)
        if (strcmp(news, NEWS_NAMES[kind]) == 0)
            track.news = (News)kind;
    for (const cJSON *item = document_first_item(object, "checks"); item; item = item->next)
        track_add(&track, (Checkup){count_or_zero(item, "at"), document_flag(item, "fails"),
                                    text_or_empty(arena, item, "version")});
    if (track.check_count > 0)
        ARENA_PUSH(arena, history->tracks, history->track_count, track);
}

static void read_present(Arena *arena, const cJSON *document, History *history) {
    History listed = {0};
    for (const cJSON *item = document_first_item(document, "runs"); item; item = item->next)
        ARENA_PUSH(arena, listed.runs, listed.run_count, read_run(arena, item));
    history->folded = read_run(arena, cJSON_GetObjectItemCaseSensitive(document, "folded"));
    history->folded.id = NULL;
    history_join_runs(arena, history, &listed);
    history->since = count_or_zero(document, "since");
    for (const cJSON *item = document_first_item(document, "findings"); item; item = item->next)
        read_track(arena, item, history);
}

bool history_read(Arena *arena, const char *text, History *history, Diagnostic *diagnostic) {
    cJSON *document = cJSON_ParseWithOpts(text, NULL, true);
    int64_t version = document_count(document, VERSION_KEY);
    *history = (History){.next = read_counts(arena, document, "next")};
    if (version == FOLDER_FORMAT_VERSION)
        read_present(arena, document, history);
    cJSON_Delete(document);
    if (version < 1)
        return diagnose(diagnostic,
                        "is damaged; remove it to keep the findings and count from zero");
    if (version < FOLDER_FORMAT_VERSION)
        return diagnose(diagnostic,
                        "has format version %lld, which no release wrote; remove it to keep the "
                        "findings and count from zero",
                        (long long)version);
    return version == FOLDER_FORMAT_VERSION ||
           diagnose(diagnostic,
                    "has format version %lld, and this edgewise reads up to %d; use a newer one",
                    (long long)version, FOLDER_FORMAT_VERSION);
}
