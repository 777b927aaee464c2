// What every operator of the reference uses to read its arguments.
#ifndef EDGEWISE_CALL_H
#define EDGEWISE_CALL_H

#include "oracles/interpreter/strides.h"

// Gives the operator's result. Its in-place form is derived from that, in interpreter.c.
typedef View *Evaluator(Call *call);

static inline bool is_given(Value value) {
    return value.type != TYPE_NONE;
}

static inline int64_t integer_or(Value value, int64_t fallback) {
    return is_given(value) ? value.integer : fallback;
}

static inline DType dtype_or(Value value, DType fallback) {
    return is_given(value) ? value.dtype : fallback;
}

static inline Value value_of_view(View *view) {
    return (Value){TYPE_TENSOR, .view = view};
}

// Counts a negative dim from the end. Rank 0 takes 0 and -1, as if it were rank 1.
int axis_of(Machine *machine, int64_t dim, int rank);
// The same for a dim that must really exist.
int existing_axis_of(Machine *machine, int64_t dim, int rank);
// A list of dims without repeats, as a bit per axis.
unsigned axes_of(Machine *machine, Value dims, int rank);
// A list of sizes, unchecked but for the limit on rank.
Shape shape_of_sizes(Machine *machine, Value sizes);
// Counts a negative position from the end, and rejects one out of range.
int64_t entry_position(Machine *machine, int64_t position, int64_t size);
void view_select(Machine *machine, View *view, int64_t dim, int64_t position);
// Applies Python's start:stop:step, each perhaps omitted.
void view_slice(Machine *machine, View *view, int axis, const Value *bounds);

// A tensor as it is, or a scalar as a rank-0 tensor of `dtype`.
View *stored_operand(Machine *machine, Value value, DType dtype);
// Rank 0 as one element of rank 1; any other view as it is.
View at_least_rank_one(Machine *machine, const View *view);

_Noreturn void reject_dtype(const Call *call, DType dtype);
void require_same_dtype(const Call *call, const View *a, const View *b);

#endif
