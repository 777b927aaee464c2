// Integers of a given value, written from the sizes and inputs that the case has.
#ifndef EDGEWISE_GENERATE_FORMULAS_H
#define EDGEWISE_GENERATE_FORMULAS_H

#include "generators/generate/values.h"

// An expression with this value in each run: from sizes that the case has, or else from an input.
const Expr *integer_exactly(Builder *builder, Extent value);
const Expr *integer_between(Builder *builder, Extent low, Extent high);
// The sizes of `form`, as a list.
const Expr *integer_sizes(Builder *builder, const Form *form);

enum { WHOLE_TENSOR = -1 };

// The size of an axis, or with WHOLE_TENSOR the number of elements.
const Expr *formula_size(Builder *builder, const Operand *tensor, int axis);
const Expr *formula_item(Builder *builder, const Operand *tensor);
const Expr *formula_apply(Builder *builder, OpId op, const Expr *left, const Expr *right);
const Expr *formula_perhaps_named(Builder *builder, const Expr *value);

#endif
