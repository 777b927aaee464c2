// In the document, a feature is a row of its figures, in thousandths.
#include "harness/store/feedback_record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "corpus/case/name_table.h"

static const double THOUSAND = 1000;

BackendFeedback *feedback_record_find(const FeedbackRecord *record, const char *backend) {
    for (int i = 0; i < record->count; i++)
        if (strcmp(record->backends[i].backend, backend) == 0)
            return &record->backends[i];
    return NULL;
}

static int64_t larger_of(int64_t a, int64_t b) {
    return a > b ? a : b;
}

// `into` has room for the features.
static void join_statistics(NameTable *positions, BackendFeedback *into,
                            const BackendFeedback *more) {
    into->wasted = larger_of(into->wasted, more->wasted);
    into->judged_features = larger_of(into->judged_features, more->judged_features);
    for (int i = 0; i < more->feature_count; i++) {
        const FeatureRecord *feature = &more->features[i];
        int at = name_table_get(positions, feature->name);
        for (int figure = 0; at >= 0 && figure < FIGURE_COUNT; figure++)
            into->features[at].figures[figure] =
                fmax(into->features[at].figures[figure], feature->figures[figure]);
        if (at >= 0 || into->feature_count == MOST_FEATURES)
            continue;
        name_table_set(positions, feature->name, into->feature_count);
        into->features[into->feature_count++] = *feature;
    }
}

// The shortest first; and of two records of one case, the one that has got further.
static int compare_kept(const void *one, const void *other) {
    const KeptRecord *a = one, *b = other;
    size_t a_length = strlen(a->text), b_length = strlen(b->text);
    if (a_length != b_length)
        return a_length < b_length ? -1 : 1;
    int by_text = strcmp(a->text, b->text);
    return by_text ? by_text : (a->mutants < b->mutants) - (a->mutants > b->mutants);
}

// Whether fewer than `wanted` of the cases so far wake one of its rewrites. If so, it is counted.
static bool take_if_needed(NameTable *keepers, const KeptRecord *kept, int wanted) {
    bool is_needed = false;
    for (int i = 0; i < kept->rewrites.count; i++)
        is_needed |= name_table_get(keepers, kept->rewrites.lines[i]) + 1 < wanted;
    for (int i = 0; is_needed && i < kept->rewrites.count; i++)
        name_table_set(keepers, kept->rewrites.lines[i],
                       name_table_get(keepers, kept->rewrites.lines[i]) + 1);
    return is_needed;
}

// Every rewrite gets its shortest case, then its second shortest, and so on while there is room.
static void join_kept(Arena *arena, BackendFeedback *into, const BackendFeedback *one,
                      const BackendFeedback *other) {
    int count = one->kept_count + other->kept_count;
    KeptRecord *all = ARENA_ARRAY(arena, KeptRecord, count);
    for (int i = 0; i < count; i++)
        all[i] = i < one->kept_count ? one->kept[i] : other->kept[i - one->kept_count];
    qsort(all, (size_t)count, sizeof *all, compare_kept);
    bool *is_done = ARENA_ARRAY(arena, bool, count);
    for (int i = 1; i < count; i++)
        is_done[i] = strcmp(all[i].text, all[i - 1].text) == 0;
    NameTable keepers = {arena};
    for (int wanted = 1; wanted <= count; wanted++) {
        for (int i = 0; i < count && into->kept_count < MOST_KEPT_CASES; i++) {
            if (is_done[i] || !take_if_needed(&keepers, &all[i], wanted))
                continue;
            is_done[i] = true;
            ARENA_PUSH(arena, into->kept, into->kept_count, all[i]);
        }
    }
}

void feedback_record_join(FeedbackRecord *record, const BackendFeedback *more) {
    BackendFeedback *own = feedback_record_find(record, more->backend);
    if (!own) {
        ARENA_PUSH(record->arena, record->backends, record->count, *more);
        return;
    }
    const BackendFeedback *newer = more->updated > own->updated ? more : own,
                          *older = newer == own ? more : own;
    BackendFeedback joined = {own->backend, newer->version, newer->updated,
                              larger_of(own->forgotten, more->forgotten)};
    joined.features =
        ARENA_ARRAY(record->arena, FeatureRecord, own->feature_count + more->feature_count);
    NameTable positions = {record->arena};
    join_statistics(&positions, &joined, newer);
    if (strcmp(older->version, newer->version) == 0 && older->updated >= newer->forgotten)
        join_statistics(&positions, &joined, older);
    join_kept(record->arena, &joined, own, more);
    *own = joined;
}

static void write_backend(cJSON *object, const BackendFeedback *feedback) {
    document_set_text(object, "backend", feedback->backend);
    document_set_text(object, "version", feedback->version);
    document_set_count(object, "updated", feedback->updated);
    document_set_count(object, "forgotten", feedback->forgotten);
    document_set_count(object, "wasted", feedback->wasted);
    document_set_count(object, "judged_features", feedback->judged_features);
    cJSON *features = document_section(object, "features"), *list = document_list(object, "kept");
    for (int i = 0; i < feedback->feature_count; i++) {
        int64_t row[FIGURE_COUNT];
        for (int figure = 0; figure < FIGURE_COUNT; figure++)
            row[figure] = llround(feedback->features[i].figures[figure] * THOUSAND);
        document_add_counts(features, feedback->features[i].name, row, FIGURE_COUNT);
    }
    for (int i = 0; i < feedback->kept_count; i++) {
        cJSON *entry = document_append(list);
        document_set_text(entry, "case", feedback->kept[i].text);
        document_set_lines(entry, "rewrites", &feedback->kept[i].rewrites);
        document_set_count(entry, "mutants", feedback->kept[i].mutants);
        document_set_count(entry, "failures", feedback->kept[i].failures);
    }
}

void feedback_record_write(const FeedbackRecord *record, cJSON *document) {
    cJSON *list = document_list(document, "backends");
    for (int i = 0; i < record->count; i++)
        write_backend(document_append(list), &record->backends[i]);
}

static bool read_features(Arena *arena, const cJSON *object, BackendFeedback *feedback) {
    for (const cJSON *item = document_first_member(object, "features"); item; item = item->next) {
        FeatureRecord feature = {arena_printf(arena, "%s", item->string)};
        int64_t row[FIGURE_COUNT];
        document_counts(item, row, FIGURE_COUNT);
        for (int figure = 0; figure < FIGURE_COUNT; figure++) {
            if (row[figure] < 0)
                return false;
            feature.figures[figure] = (double)row[figure] / THOUSAND;
        }
        ARENA_PUSH(arena, feedback->features, feedback->feature_count, feature);
    }
    return true;
}

static bool read_kept(Arena *arena, const cJSON *object, BackendFeedback *feedback) {
    for (const cJSON *item = document_first_item(object, "kept"); item; item = item->next) {
        KeptRecord kept = {document_copy_text(arena, item, "case"),
                           document_lines(arena, item, "rewrites"), document_count(item, "mutants"),
                           document_count(item, "failures")};
        if (!kept.text || kept.mutants < 0 || kept.failures < 0)
            return false;
        ARENA_PUSH(arena, feedback->kept, feedback->kept_count, kept);
    }
    return true;
}

bool feedback_record_read(FeedbackRecord *record, const cJSON *document) {
    Arena *arena = record->arena;
    for (const cJSON *item = document_first_item(document, "backends"); item; item = item->next) {
        BackendFeedback feedback = {document_copy_text(arena, item, "backend"),
                                    document_copy_text(arena, item, "version"),
                                    document_count(item, "updated"),
                                    document_count(item, "forgotten"),
                                    document_count(item, "wasted"),
                                    document_count(item, "judged_features")};
        if (!feedback.backend || !feedback.version || feedback.updated < 0 ||
            feedback.forgotten < 0 || feedback.wasted < 0 || feedback.judged_features < 0 ||
            !read_features(arena, item, &feedback) || !read_kept(arena, item, &feedback))
            return false;
        feedback_record_join(record, &feedback);
    }
    return cJSON_IsArray(cJSON_GetObjectItemCaseSensitive(document, "backends"));
}
