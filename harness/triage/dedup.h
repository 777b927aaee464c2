// The two experiments that prove a repeat: a part of the case fails by itself, and the rest of the
// case does not. These fail as those of judge.h do.
#ifndef EDGEWISE_TRIAGE_DEDUP_H
#define EDGEWISE_TRIAGE_DEDUP_H

#include "harness/exec/judge.h"
#include "harness/triage/repeats.h"

// A failing case under examination.
typedef struct {
    Arena *arena;
    Sandbox *sandbox;
    Repeats *repeats;
    int source;
    const Case *subject;
    const Outcome *outcome;

    // Set by dedup_isolate where a part fails by itself.
    bool has_part;
    CheckedCase part, rest; // `rest` has no outputs if nothing is left
    Outcome part_outcome;
} Dedup;

// Runs the parts of the case in which the triggers of known bugs are, until one fails. With
// `trigger`, only those of that one.
bool dedup_isolate(Dedup *dedup, const Trigger *trigger, Diagnostic *diagnostic);

// Runs the case without its failing part, or else without the calls of `trigger`. That case is left
// in `rest`, and `outcome` is a pass where nothing is left or nothing can be cut.
bool dedup_run_rest(Dedup *dedup, const Trigger *trigger, Outcome *outcome, Diagnostic *diagnostic);

#endif
