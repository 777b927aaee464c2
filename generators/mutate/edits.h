// The mutations that keep a case's statements, and change something inside one or in an input.
#ifndef EDGEWISE_MUTATE_EDITS_H
#define EDGEWISE_MUTATE_EDITS_H

#include "generators/mutate/graft.h"

// edit_calls.c. Each abandons if the statement has nothing of its kind.
GraftEdit edit_operand, edit_bound, edit_dtype_argument;

// edit_inputs.c. These are steps for builder_attempt, whose context is a Graft that has not begun.
// They leave alone an input that a tensor of the builder stands for.
void edit_mask(Builder *builder, void *context);
void edit_size(Builder *builder, void *context);
void edit_input_dtype(Builder *builder, void *context);
void edit_data(Builder *builder, void *context);
void edit_storage(Builder *builder, void *context);
// These are near misses, or parts of the edits above.
void edit_layout(Builder *builder, void *context);
void edit_constness(Builder *builder, void *context);
void edit_uniform(Builder *builder, void *context);
void edit_broadcast(Builder *builder, void *context);
void edit_same_tensor(Builder *builder, void *context);
void edit_dynamic_size(Builder *builder, void *context);
void edit_empty_size(Builder *builder, void *context);

#endif
