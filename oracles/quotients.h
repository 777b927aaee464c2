// For a compiler that gets a truncating division as a plain division and a rounding:
// docs/floats.md.
#ifndef EDGEWISE_QUOTIENTS_H
#define EDGEWISE_QUOTIENTS_H

#include "oracles/compare.h"

// Returns the run's `difference`, or "inconclusive" if the error of a plain division explains it.
Difference quotients_excuse(Arena *arena, const Case *subject, int run, const RunResult *result,
                            Difference difference);

#endif
