// The reference's operators, by the file that holds them. evaluators.c maps the table to them.
#ifndef EDGEWISE_EVALUATORS_H
#define EDGEWISE_EVALUATORS_H

#include "oracles/interpreter/call.h"

// NULL for the run-time integers, which evaluate_scalar_call serves.
Evaluator *evaluator_of(OpId op);

// eval_scalar.c: any call whose result is not a tensor
Value evaluate_scalar_call(Call *call);

// eval_create.c
Evaluator evaluate_filled, evaluate_filled_like, evaluate_new_filled, evaluate_arange, evaluate_eye,
    evaluate_tensor;

// eval_index.c
Evaluator evaluate_getitem, evaluate_setitem, evaluate_index_put;

// eval_gather.c
Evaluator evaluate_index_select, evaluate_gather, evaluate_scatter, evaluate_slice_scatter,
    evaluate_select_scatter;

// eval_mask.c
Evaluator evaluate_where, evaluate_masked_fill, evaluate_masked_select, evaluate_masked_scatter,
    evaluate_nonzero, evaluate_triangle;

// eval_view.c
Evaluator evaluate_narrow, evaluate_select, evaluate_reshape, evaluate_view, evaluate_flatten,
    evaluate_transpose, evaluate_permute, evaluate_t, evaluate_squeeze, evaluate_unsqueeze,
    evaluate_expand, evaluate_contiguous, evaluate_cast;

// eval_strided.c
Evaluator evaluate_diagonal, evaluate_unfold, evaluate_as_strided, evaluate_as_strided_scatter,
    evaluate_view_dtype;

// eval_arrange.c
Evaluator evaluate_clone, evaluate_flip, evaluate_roll, evaluate_repeat, evaluate_repeat_interleave,
    evaluate_cat, evaluate_stack, evaluate_pad;

// eval_elementwise.c
Evaluator evaluate_elementwise;

// eval_reduce.c
Evaluator evaluate_reduction, evaluate_cumsum, evaluate_softmax, evaluate_matmul;

// eval_cumprod.c
Evaluator evaluate_cumprod;

// eval_sort.c
Evaluator evaluate_sort;

// write.c
Evaluator evaluate_copy, evaluate_fill;

#endif
