// Writing calls and their small arguments, in any of the spellings that the language has.
#ifndef EDGEWISE_GENERATE_CALLS_H
#define EDGEWISE_GENERATE_CALLS_H

#include "generators/generate/builder.h"

// These two abandon if the options leave the operator out.
const Expr *call_of(Builder *builder, OpId op, bool in_place, const Expr *const *arguments);
// Adds `variable = op(arguments)`.
const Operand *call_define(Builder *builder, OpId op, const Expr *const *arguments);

// One of `count` axes, or 0 if there are none.
int draw_axis(Builder *builder, int count);
// The axis counted from the front or from the back.
const Expr *dim_literal(Builder *builder, int axis, int rank);
// `count` different axes, in any order.
const Expr *dim_list(Builder *builder, int count, int rank);

static inline const Expr *int_literal(Builder *builder, int64_t value) {
    return expr_int(builder->arena, value);
}

static inline const Expr *list_of_one(Builder *builder, const Expr *item) {
    return expr_list(builder->arena, &item, 1);
}

#endif
