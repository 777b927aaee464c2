// Reduces a failing case against a backend: the reducer's predicate.
#ifndef EDGEWISE_SHRINK_H
#define EDGEWISE_SHRINK_H

#include "harness/judge.h"

// A target, and beside one with a planted fault the same target without it.
typedef struct {
    Sandbox sandbox;
    Sandbox control; // its target is NULL where no fault is planted
} Bench;

Bench bench_make(Arena *arena, const Target *target);
void bench_stop(Bench *bench);

typedef struct {
    Case subject;
    Outcome outcome;
    bool needs_fresh; // for the caller to set: each candidate gets a process of its own
    bool finished;    // false if time, an interrupt or the backend cut the reduction short
} Failure;

// Replaces `failure` by the smallest case found that shows `symptom` (see signature_symptom) and,
// if `control` is not NULL, passes there. With no symptom, any miscompilation will do. Gives up at
// `deadline` on the process clock.
void shrink_failure(Arena *arena, Sandbox *sandbox, Sandbox *control, const char *symptom,
                    double deadline, Failure *failure);

#endif
