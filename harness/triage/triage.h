// From a failure to a finding: confirm, reduce, localize, group. This is the one job that
// campaigns, engines, the gate and `reduce` all run; docs/triage.md gives the reasons.
#ifndef EDGEWISE_TRIAGE_TRIAGE_H
#define EDGEWISE_TRIAGE_TRIAGE_H

#include "harness/exec/sandbox_pair.h"
#include "harness/store/queue.h"
#include "harness/support/time_log.h"
#include "harness/triage/dedup.h"

typedef struct {
    Arena *arena;
    Sandbox *sandbox;
    Sandbox *control; // NULL, or the same target without its planted fault
    double deadline;  // of the reduction, on the process clock
    bool runs_again;  // the failure was not just seen, alone, on this backend as it is now
    bool is_of_earlier_run;
    bool keeps_symptom; // it is reduced to the end, and not traced to a cause that fails otherwise
    Repeats *repeats;   // NULL, or what is known of this run's bugs
    int target;         // with `repeats`: its place in the campaign
    TimeLog *time;      // or NULL
    bool is_hurried;    // other failures wait, so a finding may be left to be reduced further later
    Sandbox *baseline;  // NULL, or a backend whose own failures are of no interest
} Triage;

typedef enum {
    TRIAGE_UNFINISHED, // the failure's `progress` says where to go on
    TRIAGE_CLEARED,    // the backend is not to blame, or no longer; `outcome` says what it is
    TRIAGE_SHARED,     // the baseline fails alike
    TRIAGE_HIDDEN,     // its case no longer gets as far as it did; `outcome` says why
    TRIAGE_REPEAT,     // of a finding that `repeats` has; only its `id` is set
    TRIAGE_GROUPED,    // its message or its culprit names its finding; it is yet to be reduced
    TRIAGE_FOUND,
} TriageEnd;

typedef struct {
    TriageEnd end;
    Outcome outcome;
    const char *id;
    Case subject;
    Finding finding;
    Sandbox *sandbox; // where it fails

    // For the two functions below.
    Trigger trigger;
    int form_count;
    uint64_t *forms;
    Dedup dedup;
} TriageResult;

// The failure's case must be valid. An interrupt leaves it unfinished. Fails only if the backend
// cannot be run.
bool triage_run(const Triage *triage, Pending *failure, TriageResult *result,
                Diagnostic *diagnostic);

// The next two need `repeats`. Once the finding has its file, this lets later failures count for
// it.
void triage_learn(const Triage *triage, const TriageResult *result);
// Cuts the bug out of the case, and runs the rest. If that diverges, it is a failure of its own.
bool triage_run_rest(const Triage *triage, TriageResult *result, Case *rest, Outcome *outcome,
                     Diagnostic *diagnostic);

// For a finding whose stored case has just failed: as triage_learn.
void triage_learn_stored(Arena *arena, Repeats *repeats, int target, const Sandbox *sandbox,
                         const Case *subject, const Finding *finding);

#endif
