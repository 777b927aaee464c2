// Which of a backend's wrong elements come of computing 64-bit types in 32 bits: docs/floats.md.
#ifndef EDGEWISE_NARROWING_FORGIVE_H
#define EDGEWISE_NARROWING_FORGIVE_H

#include "oracles/reference.h"

// `result`, with the reference's own values wherever narrowing explains the difference. What still
// differs is wrong in 32 bits too. The run must be conclusive.
RunResult forgive_narrowing(Arena *arena, const Case *subject, const Expectation *expectation,
                            int run, const RunResult *result);

#endif
