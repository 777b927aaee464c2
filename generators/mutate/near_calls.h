// The near misses that change one argument of a call, whose tensor operands are all variables.
#ifndef EDGEWISE_MUTATE_NEAR_CALLS_H
#define EDGEWISE_MUTATE_NEAR_CALLS_H

#include "generators/generate/builder.h"

// The argument may be an omitted one.
typedef bool ArgumentTest(const Expr *call, int slot);
// Gives the call that takes its place, and may add statements before that. May abandon.
typedef const Expr *ArgumentChange(Builder *builder, const Expr *call, int slot);

ArgumentTest is_axis, is_keepdim, is_number, holds_integer, is_scalar_or_tensor, has_rival,
    is_dtype_argument, is_read_tensor, is_option;
ArgumentChange change_axis, change_option, change_number, change_integer, change_scalar_or_tensor,
    change_order, change_dtype_argument, change_by_cast, change_by_transposing, change_by_writing;

// A call of `op` that stands where `call` did, in a spelling that takes these arguments.
const Expr *call_in_place_of(Builder *builder, const Expr *call, OpId op,
                             const Expr *const *arguments);

#endif
