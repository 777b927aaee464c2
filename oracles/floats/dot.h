// Fast dot products, for the evaluations of a deep program. They do not notice an exact result.
#ifndef EDGEWISE_DOT_H
#define EDGEWISE_DOT_H

#include "oracles/floats/accumulate.h"

// Whether the vector is finite, and has an element that is unlikely to give exact products.
bool dot_suits(const Real *vector, int64_t count);
// Both vectors suit.
Real real_dot(DType dtype, const Real *a, const Real *b, int64_t count);

#endif
