// Reduces a failing case against a backend: the reducer's predicate.
#ifndef EDGEWISE_TRIAGE_REDUCTION_H
#define EDGEWISE_TRIAGE_REDUCTION_H

#include "harness/exec/judge.h"
#include "reports/traits.h"

// Sees each smaller case that fails. Returns whether there is no need to go on.
typedef bool ReductionHook(void *context, Arena *scratch, const Case *subject,
                           const Outcome *outcome);

typedef struct {
    Sandbox *sandbox;
    Sandbox *control;    // NULL, or where every step must pass
    double deadline;     // on the process clock
    bool needs_fresh;    // each candidate gets a process of its own
    bool traces;         // the failure may turn into another, which is its cause
    ReductionHook *hook; // or NULL
    void *context;
    bool may_stay_rough; // it may end once the code and the dtypes are as plain as they get
    Sandbox *baseline;   // NULL, or where no step may fail alike
    bool keeps_program;  // and its inputs' dtypes and ranks
    bool only_removes;   // it ends once the settings and the code that are not needed have gone
} Reduction;

typedef struct {
    Case subject;
    Outcome outcome;
    Lines refused; // hashes of the candidates that need not be tried again
    bool finished; // false if time, an interrupt or the backend cut the reduction short
    bool is_rough; // it has ended that early
    // Once it is finished: the code that the failure needs, before any operator was made plainer.
    Traits needed;
    int needed_calls;
} Failure;

// Replaces `failure` by the smallest case found with the same symptom: see signature_symptom. A
// reduction that is cut short goes on from what it leaves in `failure`.
void reduction_run(Arena *arena, const Reduction *reduction, Failure *failure);

// Whether `traces` can change the symptom of such a failure.
bool reduction_may_find_cause(const Sandbox *sandbox, const Outcome *outcome);

#endif
