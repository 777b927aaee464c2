// Integer and scalar arguments, as literals or computed at run time.
#ifndef EDGEWISE_GENERATE_INTEGERS_H
#define EDGEWISE_GENERATE_INTEGERS_H

#include "generators/generate/values.h"

// An expression with this value in each run: from sizes that the case has, or else from an input.
const Expr *integer_exactly(Builder *builder, Extent value);
const Expr *integer_between(Builder *builder, Extent low, Extent high);
// The sizes of `form`, as a list.
const Expr *integer_sizes(Builder *builder, const Form *form);
// Any integer, aimed at the ends of an axis of this size and just beyond them.
const Expr *integer_aimed(Builder *builder, Extent size);
// The same, and at times an int64 extreme, which only a slice can take.
const Expr *integer_slice_bound(Builder *builder, Extent size);
// An entry of an axis, from either end.
const Expr *integer_position(Builder *builder, Extent size);

// A scalar that goes with a tensor of `dtype`; at times of another kind, to test promotion.
const Expr *scalar_for(Builder *builder, DType dtype, Role role);

#endif
