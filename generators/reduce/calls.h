// Taking a call apart, and putting another together from the parts.
#ifndef EDGEWISE_CALLS_H
#define EDGEWISE_CALLS_H

#include "generators/reduce/reducer.h"

// Out of place, and in its canonical spelling.
const Expr *plain_call(Arena *arena, OpId op, const Expr *const *arguments);
const Expr *argument_named(const Expr *call, const char *name);
// With the arguments that have the same names. NULL where `call` lacks one that `op` needs.
const Expr *call_as_operator(Arena *arena, const Expr *call, OpId op);
// The index that selects what the call reads or writes; NULL if it is not that kind of call.
const Expr *index_of(Arena *arena, const Expr *call);
// What a scatter or an in-place call puts into its target, or NULL.
const Expr *stored_value(const Expr *call);

#endif
