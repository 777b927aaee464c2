// The order of the findings, and the words for what decides it.
#include <stdlib.h>
#include <string.h>

#include "reports/html/sections.h"

const char *ranking_condition_words(Condition condition) {
    static const char *const WORDS[CONDITION_COUNT] = {"new", "came back", "open", "fixed"};
    return WORDS[condition];
}

const char *ranking_loudness(Verdict verdict) {
    return verdict_is_wrong_result(verdict) ? "silent" : "loud";
}

// Nobody notices a wrong result by themselves, while an error at least says what it is about.
static int symptom_rank(Verdict verdict) {
    if (verdict_is_wrong_result(verdict))
        return 0;
    return verdict == VERDICT_CRASH ? 1 : verdict == VERDICT_TIMEOUT ? 2 : 3;
}

static int compare_urgency(const void *one, const void *other) {
    const Entry *a = *(const Entry *const *)one, *b = *(const Entry *const *)other;
    const int64_t gaps[] = {
        (int)track_condition(&a->track) - (int)track_condition(&b->track),
        (b->track.news == NEWS_FIXED) - (a->track.news == NEWS_FIXED),
        (a->finding.planted != NULL) - (b->finding.planted != NULL),
        symptom_rank(a->finding.outcome.verdict) - symptom_rank(b->finding.outcome.verdict),
        a->finding.outcome.flaky - b->finding.outcome.flaky,
        b->finding.reduced - a->finding.reduced,
        track_last_turn(&b->track)->at - track_last_turn(&a->track)->at,
        strcmp(a->track.id, b->track.id),
    };
    for (int i = 0; i < COUNT_OF(gaps); i++)
        if (gaps[i] != 0)
            return gaps[i] < 0 ? -1 : 1;
    return 0;
}

const Entry **ranking_order(Arena *arena, const Catalog *catalog) {
    const Entry **order = ARENA_ARRAY(arena, const Entry *, catalog->count);
    for (int i = 0; i < catalog->count; i++)
        order[i] = &catalog->entries[i];
    qsort(order, (size_t)catalog->count, sizeof *order, compare_urgency);
    return order;
}
