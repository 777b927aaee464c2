// Reduces a failing case against a backend: the reducer's predicate.
#ifndef EDGEWISE_TRIAGE_REDUCTION_H
#define EDGEWISE_TRIAGE_REDUCTION_H

#include "harness/exec/judge.h"

// A target, and beside one with a planted fault the same target without it.
typedef struct {
    Sandbox sandbox;
    Sandbox control; // its target is NULL where no fault is planted
} SandboxPair;

SandboxPair sandbox_pair_make(Arena *arena, const Target *target);
void sandbox_pair_stop(SandboxPair *pair);

typedef struct {
    Case subject;
    Outcome outcome;
    bool needs_fresh; // for the caller to set: each candidate gets a process of its own
    bool finished;    // false if time, an interrupt or the backend cut the reduction short
} Failure;

// Replaces `failure` by the smallest case found that shows `symptom` (see signature_symptom) and,
// if `control` is not NULL, passes there. With no symptom, any miscompilation will do. Gives up at
// `deadline` on the process clock.
void reduction_run(Arena *arena, Sandbox *sandbox, Sandbox *control, const char *symptom,
                   double deadline, Failure *failure);

#endif
