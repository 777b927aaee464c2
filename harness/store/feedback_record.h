// What a campaign has learnt of each backend, as its folder keeps it: steering's statistics, and
// the cases that it mutates. Joining keeps the larger of two figures, so it may be repeated.
#ifndef EDGEWISE_STORE_FEEDBACK_RECORD_H
#define EDGEWISE_STORE_FEEDBACK_RECORD_H

#include "reports/document.h"
#include "reports/track.h"

enum { MOST_KEPT_CASES = 512, MOST_FEATURES = 1 << 17 };

// What steering knows of a feature of cases.
typedef enum {
    FIGURE_OFFERED, // by the generator, as a candidate
    FIGURE_SENT,
    FIGURE_PASSED,
    FIGURE_BLAME,    // its share of the cases that were unsupported or failed
    FIGURE_RARITY,   // of the rewrites that its recent cases woke, on average
    FIGURE_COMPILES, // that its recent cases took, on average
    FIGURE_COUNT
} Figure;

typedef struct {
    const char *name;
    double figures[FIGURE_COUNT];
} FeatureRecord;

typedef struct {
    const char *text; // its case file
    Lines rewrites;
    int64_t mutants, failures; // that were run, and of those
} KeptRecord;

typedef struct {
    const char *backend;
    const char *version; // of all that the statistics depend on
    Moment updated;
    Moment forgotten; // when the blame was last dropped for a fixed bug, or 0
    int64_t wasted, judged_features;
    int feature_count, kept_count;
    FeatureRecord *features;
    KeptRecord *kept;
} BackendFeedback;

// Start with `FeedbackRecord record = {arena}`.
typedef struct {
    Arena *arena;
    int count;
    BackendFeedback *backends;
} FeedbackRecord;

// NULL if there is nothing on this backend.
BackendFeedback *feedback_record_find(const FeedbackRecord *record, const char *backend);
// Shares the memory of `more`. Statistics of an outdated version are dropped.
void feedback_record_join(FeedbackRecord *record, const BackendFeedback *more);

void feedback_record_write(const FeedbackRecord *record, cJSON *document);
// Joins what the document has. False if it is not of this form.
bool feedback_record_read(FeedbackRecord *record, const cJSON *document);

#endif
