// The gate's decision: each thing that it checked, held against the known issues.
#ifndef EDGEWISE_DECISION_H
#define EDGEWISE_DECISION_H

#include "corpus/case/case.h"
#include "reports/known_syntax.h"
#include "reports/result.h"
#include "reports/traits.h"

typedef enum {
    STANDING_PASSED,
    STANDING_KNOWN,
    STANDING_SHARED, // of a finding: the baseline fails its case alike
    // These fail the gate.
    STANDING_NEW,
    STANDING_CHANGED, // listed with another verdict or message, or as wrong in another way
    STANDING_FIXED,   // listed, but it passes
    STANDING_GONE,    // listed, but there is no such case
    STANDING_NO_PASS, // of a backend: not one stored case passes, or not one fresh case
    STANDING_PENDING, // a failure or an open finding that has not been judged
                      // The gate could not do its job.
    STANDING_TROUBLE,
} Standing;

enum { STANDING_COUNT = STANDING_TROUBLE + 1 };

typedef struct {
    Standing standing;
    Result result;
    const KnownEntry *entry; // or NULL
    const char *replay;      // a shell command, or NULL
    const char *remark;      // NULL, or why it stands so, in words that follow "but"
    // Only of a finding among the fresh cases.
    const char *id, *title, *program;
    const Case *subject;
    const char *exact_id; // that it would get in a new folder
    const Traits *common; // of a catch-all finding, what all its cases have; else NULL
} Check;

typedef struct {
    int count;
    Check *checks;
    Lines summary; // what was run: only our own words and numbers
} Decision;

// `entry` may be NULL.
Standing standing_of(const Result *result, const KnownEntry *entry);
const char *standing_name(Standing standing);

static inline bool standing_is_fine(Standing standing) {
    return standing == STANDING_PASSED || standing == STANDING_KNOWN || standing == STANDING_SHARED;
}

// The case, or "finding ID".
const char *check_name(Arena *arena, const Check *check);
// One line, such as "crash, but listed as error".
const char *check_remark(Arena *arena, const Check *check);
// The entry's reason and link; empty if there are none.
const char *check_reason(Arena *arena, const Check *check);

int decision_count(const Decision *decision, Standing standing);
// Whether no check fails, of which there may be none.
bool standings_are_fine(const Decision *decision);
// The same, and some case has passed.
bool decision_passes(const Decision *decision);
// "2 new, 1 fixed, 3 known"; empty if everything passed.
const char *decision_tally(Arena *arena, const Decision *decision);

#endif
