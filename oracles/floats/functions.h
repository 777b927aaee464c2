// The inexact functions, each with the error that it is allowed: docs/floats.md.
#ifndef EDGEWISE_FUNCTIONS_H
#define EDGEWISE_FUNCTIONS_H

#include "oracles/floats/interval.h"

Real real_sqrt(DType dtype, Real x);
Real real_exp(DType dtype, Real x);
Real real_log(DType dtype, Real x);
Real real_tanh(DType dtype, Real x);
Real real_sigmoid(DType dtype, Real x);
// real_anything where an operand straddles a jump of the function.
Real real_pow(DType dtype, Real base, Real exponent);

#endif
