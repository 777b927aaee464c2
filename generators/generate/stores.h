// Choosing what a call writes into a tensor.
#ifndef EDGEWISE_GENERATE_STORES_H
#define EDGEWISE_GENERATE_STORES_H

#include "generators/generate/operands.h"

// A tensor of `dtype` to be written into a part of `target`, perhaps computed from `target` itself.
const Operand *operand_to_store(Builder *builder, DType dtype, Fit fit, const Form *form,
                                const Operand *target);
// One value for the elements of `target`: a scalar, or a tensor of rank 0.
const Expr *operand_or_scalar_to_fill(Builder *builder, const Operand *target);

#endif
