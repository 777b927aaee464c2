// Drawing dtypes and numbers, for data and for literals.
#ifndef EDGEWISE_GENERATE_VALUES_H
#define EDGEWISE_GENERATE_VALUES_H

#include "generators/generate/builder.h"

// What the numbers are for, so that most draws make a defined program.
typedef enum {
    ROLE_DATA,
    ROLE_DIVISOR, // no integer is 0
    ROLE_COUNT,   // 0 to 3: an exponent, or a number of repeats
    ROLE_MASK,    // all false, all true, one of either, or mixed
} Role;

// One of the case's own dtypes if the set has any. Abandons if the options allow none of the set.
DType draw_dtype(Builder *builder, DTypeSet dtypes);
// Any that the options allow.
DType draw_any_dtype(Builder *builder, DTypeSet dtypes);
void draw_elements(Builder *builder, Tensor *tensor, Role role);
// A Python literal that a tensor of `dtype` can hold.
const Expr *draw_literal(Builder *builder, DType dtype, Role role);

#endif
