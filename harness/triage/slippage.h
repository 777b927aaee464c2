// Slippage is when a reduction turns one bug into another, which then hides the first. A message
// guards against that; a wrong result or a bare crash needs the checks here: docs/reducer.md.
#ifndef EDGEWISE_TRIAGE_SLIPPAGE_H
#define EDGEWISE_TRIAGE_SLIPPAGE_H

#include "generators/reduce.h"
#include "harness/exec/judge.h"
#include "reports/traits.h"

// What a failing case did.
typedef struct {
    Verdict verdict;
    Traits traits;
    Tensor expected, got; // the first that is wrong; without data if there is none
} Behaviour;

// It shares no memory with the arguments.
Behaviour behaviour_of(Arena *arena, const CheckedCase *checked, const Execution *execution);

typedef enum {
    SLIPPAGE_NONE,
    SLIPPAGE_LIKELY,
    SLIPPAGE_UNLESS_GENERAL, // another operator fails, which is one bug only if others do too
} Slippage;

// For a step of the reducer between two cases with the same symptom.
Slippage slippage_judge(const Behaviour *before, const Behaviour *after, ReduceStep step);

// The candidate with yet other operators in the place of its new one. Returns how many.
int slippage_controls(Arena *arena, const Behaviour *before, const Behaviour *after,
                      const Case *candidate, CheckedCase **controls);

#endif
