// The end of triage: which finding a failure counts towards, and that finding's file.
#ifndef EDGEWISE_TRIAGE_DEDUP_H
#define EDGEWISE_TRIAGE_DEDUP_H

#include "harness/triage/triage.h"

// A failure on its way to being a finding.
typedef struct {
    Sandbox *sandbox, *control; // where it fails; and NULL, or where it must pass
    Failure failure;
    Confirmation confirmation;
    Lines texts;
    Pattern pattern;  // what its repeats will look like
    Pattern *checked; // that presumed it to be a repeat, or NULL
} Suspect;

// Whether a reduction may turn the failure into another one, which is its cause.
bool suspect_may_have_deeper_cause(const Suspect *suspect);

// These two count the failure, unreduced, towards a finding of this run, and say whether they did.
bool dedup_presumes_repeat(const Triage *triage, const CheckedCase *checked, Suspect *suspect);
bool dedup_knows_culprit(const Triage *triage, const Suspect *suspect, const char *culprit);

// Counts the reduced failure, and saves it if its finding has no good file.
bool dedup_add(const Triage *triage, Suspect *suspect, bool *is_first, Diagnostic *diagnostic);

#endif
