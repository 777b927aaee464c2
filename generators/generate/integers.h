// Integer and scalar arguments, as literals or computed at run time.
#ifndef EDGEWISE_GENERATE_INTEGERS_H
#define EDGEWISE_GENERATE_INTEGERS_H

#include "generators/generate/formulas.h"

// Any integer, aimed at the ends of an axis of this size and just beyond them.
const Expr *integer_aimed(Builder *builder, Extent size);
// The same, and at times an int64 extreme, which only a slice can take.
const Expr *integer_slice_bound(Builder *builder, Extent size);
// An entry of an axis, from either end.
const Expr *integer_position(Builder *builder, Extent size);

// A scalar that goes with a tensor of `dtype`; at times of another kind, to test promotion.
const Expr *scalar_for(Builder *builder, DType dtype, Role role);

#endif
