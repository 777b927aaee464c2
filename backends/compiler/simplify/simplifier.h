// What the files of the simplifier share. ../simplify.c holds the table of rules.
#ifndef EDGEWISE_SIMPLIFIER_H
#define EDGEWISE_SIMPLIFIER_H

#include "backends/compiler/rewrite.h"

// Returns a node with the same dtype, sizes and elements, or NULL where it does not apply. The
// shapes of `node` and of all before it are known.
typedef Node *SimplifyRule(Rewriting *at, Node *node);

// constants.c
SimplifyRule fold_scalar, fold_item, fold_map, fold_moved_splat, fold_splat_count, drop_neutral;
// Whether every element of a tensor, or a scalar, is known to be `value`.
bool is_everywhere(const Rewriting *at, const Node *node, int64_t value);
// graph_sized_like, with literals for the sizes that are constants.
Node *sized_like(Rewriting *at, NodeKind kind, DType dtype, Node *x, Node *like);
bool same_sizes(const Rewriting *at, const Node *a, const Node *b);

// empties.c
SimplifyRule empty_result, empty_reduction, empty_write, empty_part;

// views.c
SimplifyRule whole_slice, slice_of_slice, slice_of_write, whole_write, write_of_own_slice,
    same_shape, reshape_of_reshape, permute_of_permute, flip_of_flip;

// casts.c
SimplifyRule same_cast, cast_of_cast, bitcast_of_bitcast;

// masks.c
SimplifyRule where_constant, where_same, where_not, not_not, mask_with_itself, full_mask_read,
    full_mask_write;

#endif
