// The mutations that keep a case's statements, and change something inside one or in an input.
#ifndef EDGEWISE_MUTATE_EDITS_H
#define EDGEWISE_MUTATE_EDITS_H

#include "generators/mutate/graft.h"

// edit_calls.c. Each abandons if the statement has nothing of its kind.
GraftEdit edit_operand, edit_bound, edit_dtype_argument;

// edit_inputs.c. These are steps for builder_attempt, whose context is a Graft that has not begun.
void edit_mask(Builder *builder, void *context);
void edit_size(Builder *builder, void *context);
void edit_input_dtype(Builder *builder, void *context);
void edit_data(Builder *builder, void *context);
void edit_storage(Builder *builder, void *context);

#endif
