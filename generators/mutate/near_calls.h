// The near misses that change one argument of a call, whose tensor operands are all variables.
#ifndef EDGEWISE_MUTATE_NEAR_CALLS_H
#define EDGEWISE_MUTATE_NEAR_CALLS_H

#include "generators/generate/builder.h"

// The argument may be an omitted one.
typedef bool ArgumentTest(const Expr *call, int slot);
// Gives the call that takes its place, and may add statements before that. May abandon.
typedef const Expr *ArgumentChange(Builder *builder, const Expr *call, int slot);

ArgumentTest is_axis, is_keepdim, is_number, holds_integer, is_scalar_or_tensor, has_rival,
    is_dtype_argument, is_option;
ArgumentChange change_axis, change_option, change_number, change_integer, change_scalar_or_tensor,
    change_order, change_dtype_argument;

// Whether the call writes to that argument; and whether it is a list of tensors that are only read.
ArgumentTest is_written, is_tensor_list;

// The call with another argument, or without it if `value` is NULL.
const Expr *call_with(Builder *builder, const Expr *call, int slot, const Expr *value);
// A call of `op` that stands where `call` did, in a spelling that takes these arguments.
const Expr *call_in_place_of(Builder *builder, const Expr *call, OpId op,
                             const Expr *const *arguments);

#endif
