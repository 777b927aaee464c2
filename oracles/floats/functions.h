// The inexact functions, each with the error that it is allowed: docs/floats.md.
#ifndef EDGEWISE_FUNCTIONS_H
#define EDGEWISE_FUNCTIONS_H

#include "corpus/case/ops.h"
#include "oracles/floats/interval.h"

// Whether functions.def has the operator.
bool is_real_function(OpId op);
// These give real_anything where an operand straddles a jump of the function.
Real real_function(OpId op, DType dtype, Real x);
Real real_pow(DType dtype, Real base, Real exponent);
Real real_atan2(DType dtype, Real y, Real x);
// Accepts both signs where that of `sign` is open.
Real real_copysign(Real x, Real sign);

static inline Real real_exp(DType dtype, Real x) {
    return real_function(OP_EXP, dtype, x);
}

#endif
