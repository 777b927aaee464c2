// Judges results against the reference's expectation.
#ifndef EDGEWISE_COMPARE_H
#define EDGEWISE_COMPARE_H

#include "oracles/reference.h"

typedef struct {
    Verdict verdict; // pass, wrong-value, wrong-shape or wrong-dtype
    bool in_input;   // in an input afterwards, not in an output
    int position;    // which output or input
    // Names the run and the tensor, then shows the first differing elements, one a line.
    const char *message;
    bool estimated; // only the second oracle objects
} Difference;

// Whether one element is acceptable. The tensors have one shape, and both are floats or neither is.
bool compare_accepts(const Expected *expected, const Tensor *got, int64_t at);

// Whether the reference agrees with what `run` stores; a run that stores nothing passes.
// A case must pass this on every backend, since stored outputs bind. The run must be conclusive.
Difference compare_stored(Arena *arena, const Case *subject, const Expectation *expectation,
                          int run);

// Whether a backend's result for the conclusive `run` is acceptable.
Difference compare_result(Arena *arena, const Case *subject, const Expectation *expectation,
                          int run, const RunResult *result);

#endif
