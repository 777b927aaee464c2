// Which failures are worth a reduction, and which are only counted as repeats.
#ifndef EDGEWISE_TRIAGE_DUPLICATE_FILTER_H
#define EDGEWISE_TRIAGE_DUPLICATE_FILTER_H

#include "reports/traits.h"

enum { MOST_PATTERNS = 1 << 14 };

// A failure with this target and symptom, in a case that has these traits, is presumed to be a
// repeat of a finding.
typedef struct {
    int target;
    uint64_t symptom; // hashed
    Traits traits;
    int hit;
    bool certain;  // the symptom alone decides the finding, so there is nothing to check
    int checks;    // in a row that brought no new finding
    int unchecked; // repeats presumed since the last check
} Pattern;

// Plain data, which starts zeroed.
typedef struct {
    int count;
    Pattern items[MOST_PATTERNS];
} Patterns;

// `fitting` gets the pattern that fits the failure, or NULL. Returns false if the failure must be
// reduced: none fits, or the one that does is due for a check.
bool patterns_presume(Patterns *patterns, int target, uint64_t symptom, const Traits *present,
                      Pattern **fitting);
// Adds the pattern unless it is there.
void patterns_learn(Patterns *patterns, const Pattern *pattern);

#endif
