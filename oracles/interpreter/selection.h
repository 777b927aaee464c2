// Which elements an index picks. As in PyTorch, integers, slices, None and ... make a view first;
// the tensors then index that view together.
#ifndef EDGEWISE_SELECTION_H
#define EDGEWISE_SELECTION_H

#include "oracles/interpreter/call.h"

typedef struct {
    View base;
    int tensor_count;
    View *tensors[MAX_RANK];
    int first_axes[MAX_RANK]; // of `base`; a mask covers as many axes as it has
} Selection;

bool is_mask(const View *view);

// `base[index]`. With no tensors left over, `base` is the whole answer.
Selection selection_of_index(Machine *machine, const View *base, Value index);
// The indices of index_put: tensors only, and none of them is read as an integer.
Selection selection_of_tensors(Machine *machine, const View *base, Value tensors);

// The elements of a selection, one by one.
typedef struct {
    Shape shape;
    int64_t *positions; // in the base's storage, in row-major order of `shape`
} Picks;

Picks selection_picks(Machine *machine, const Selection *selection);

// torch.nonzero, row-major.
View *nonzero_of(Machine *machine, const View *view);

#endif
