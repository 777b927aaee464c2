#include "harness/triage/duplicate_filter.h"

enum { MOST_UNCHECKED = 500 };

// Of those that fit, the one that asks most of the case.
static Pattern *best_pattern(Patterns *patterns, int target, uint64_t symptom,
                             const Traits *present) {
    Pattern *best = NULL;
    for (int i = 0; i < patterns->count; i++) {
        Pattern *pattern = &patterns->items[i];
        if (pattern->target == target && pattern->symptom == symptom &&
            traits_within(&pattern->traits, present) &&
            (!best || traits_within(&best->traits, &pattern->traits)))
            best = pattern;
    }
    return best;
}

bool patterns_presume(Patterns *patterns, int target, uint64_t symptom, const Traits *present,
                      Pattern **fitting) {
    Pattern *pattern = best_pattern(patterns, target, symptom, present);
    *fitting = pattern;
    if (!pattern)
        return false;
    // Another bug may hide behind a pattern, so trust is earned, and is never complete.
    int64_t trust = (int64_t)pattern->checks * pattern->checks;
    if (!pattern->certain &&
        ++pattern->unchecked > (trust < MOST_UNCHECKED ? trust : MOST_UNCHECKED)) {
        pattern->unchecked = 0;
        return false;
    }
    return true;
}

void patterns_learn(Patterns *patterns, const Pattern *pattern) {
    const Pattern *known =
        best_pattern(patterns, pattern->target, pattern->symptom, &pattern->traits);
    if ((known && traits_within(&pattern->traits, &known->traits)) ||
        patterns->count == MOST_PATTERNS)
        return;
    patterns->items[patterns->count] = *pattern;
    patterns->count++;
}
