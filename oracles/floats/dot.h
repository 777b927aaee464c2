// Fast dot products, for the evaluations of a deep program. They do not notice an exact result.
#ifndef EDGEWISE_DOT_H
#define EDGEWISE_DOT_H

#include "oracles/floats/accumulate.h"

typedef enum {
    VECTOR_UNUSUAL, // it may hold an infinity, a NaN, or a number of extreme size
    VECTOR_SHORT,   // of exact numbers with few digits
    VECTOR_LONG,    // of exact numbers
    VECTOR_INEXACT,
} VectorKind;

VectorKind vector_kind(const Real *vector, int64_t count);

// Whether real_dot takes two such vectors, whose product is then unlikely to be exact.
static inline bool dot_suits(VectorKind a, VectorKind b) {
    return a != VECTOR_UNUSUAL && b != VECTOR_UNUSUAL &&
           (a == VECTOR_INEXACT || b == VECTOR_INEXACT || (a == VECTOR_LONG && b == VECTOR_LONG));
}

Real real_dot(DType dtype, const Real *a, const Real *b, int64_t count);

#endif
