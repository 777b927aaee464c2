// A rule per operator: what its main tensor must be, and how to draw the other arguments.
#ifndef EDGEWISE_GENERATE_RULES_H
#define EDGEWISE_GENERATE_RULES_H

#include "generators/generate/builder.h"

// A call being drawn. `self` is its main tensor, and already stands among the arguments.
typedef struct {
    OpId op;
    bool in_place;
    const Operand *self; // NULL for an operator that takes no tensor
    const Expr *args[MAX_PARAMS];
} Sketch;

typedef void Completer(Builder *builder, Sketch *sketch);

typedef struct {
    Completer *complete; // NULL if there is nothing more to draw
    int weight;          // how often it is drawn; 0 for what only stands in arguments
    DTypeSet dtypes;     // of the main tensor; 0 if there is none
    int least_rank;
    int most_rank; // of a primitive, 0 for no limit
} Rule;

Rule rule_of(OpId op);

// Adds a call of `op`: on `preferred` if that suits it, and otherwise on any tensor.
void rules_apply(Builder *builder, OpId op, const Operand *preferred);
// A new tensor of the same shape and dtype, computed from `source`.
const Operand *rules_copy_changed(Builder *builder, const Operand *source);

// rule_create.c
Completer complete_filled, complete_filled_like, complete_arange, complete_eye, complete_tensor;
// rule_index.c
Completer complete_getitem, complete_setitem, complete_narrow, complete_select,
    complete_slice_scatter, complete_select_scatter, complete_index_select, complete_index_put,
    complete_gather, complete_scatter, complete_copy, complete_fill;
// rule_mask.c
Completer complete_where, complete_masked_fill, complete_masked_select, complete_masked_scatter,
    complete_triangle;
// rule_arrange.c
Completer complete_reshape, complete_flatten, complete_transpose, complete_permute,
    complete_squeeze, complete_unsqueeze, complete_expand, complete_flip, complete_roll,
    complete_repeat, complete_repeat_interleave, complete_join, complete_pad;
// rule_strided.c
Completer complete_diagonal, complete_unfold, complete_as_strided, complete_as_strided_scatter,
    complete_view_dtype;
// rule_math.c
Completer complete_to, complete_binary, complete_clamp, complete_round, complete_reduction,
    complete_scan, complete_matmul, complete_sort;
// rule_composite.c
Completer complete_composite;
Rule rule_of_composite(OpId op);

#endif
