// The strides that PyTorch gives to results. They show in `view` and `as_strided`.
#ifndef EDGEWISE_STRIDES_H
#define EDGEWISE_STRIDES_H

#include "oracles/interpreter/view.h"

bool view_is_contiguous(const View *view);
// Whether two of its elements are one, as in windows that overlap.
bool view_overlaps_itself(Machine *machine, const View *view);

// A dense result whose axes lie in memory in the order of its operands', as for elementwise
// operators. The operands broadcast to `shape`.
View *view_fresh_following(Machine *machine, DType dtype, const Shape *shape, View *const *operands,
                           int count);
// view_fresh_following of one operand, filled from it.
View *view_clone(Machine *machine, View *source, DType dtype);
View *view_clone_contiguous(Machine *machine, const View *source);
// For a result to which PyTorch gives the strides and the offset of `original`, gaps included.
View *view_clone_placed(Machine *machine, const View *source, const View *original);

// For an operator whose row-major result is certain only if its operand is in row-major order.
void view_doubt_layout(View *result, const View *operand);

// Gives `view` another shape over the same elements; false, and unchanged, if no strides do that.
bool view_restride(View *view, const Shape *shape);
// Whether that works for any strides, because no two axes are merged.
bool shape_only_splits(const Shape *from, const Shape *to);

#endif
