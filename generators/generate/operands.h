// Choosing tensors for a call: one that the program has, one derived from it, or a new input.
#ifndef EDGEWISE_GENERATE_OPERANDS_H
#define EDGEWISE_GENERATE_OPERANDS_H

#include "generators/generate/inputs.h"

typedef struct {
    DTypeSet dtypes;
    int least_rank, most_rank;
    bool writable;
    const Form *form; // if set, the tensor must fit it
    Fit fit;
    const Operand *rival; // if set, seldom chosen: the call has it already
} Need;

bool operand_meets(const Builder *builder, const Operand *operand, const Need *need);
// NULL if the program has none. Favours values that nothing depends on yet.
const Operand *operand_existing(Builder *builder, const Need *need);
// `need` has no form.
const Operand *operand_for(Builder *builder, const Need *need);
// A corner of `source` with this shape, or NULL if it has none.
const Operand *operand_window(Builder *builder, const Operand *source, const Form *form);
// A tensor to go with `rival`, which may be NULL.
const Operand *operand_fitting(Builder *builder, DTypeSet dtypes, Fit fit, const Form *form,
                               Role role, const Operand *rival);
const Operand *operand_mask(Builder *builder, Fit fit, const Form *form);
// The same, but at times uint8, for the places that take that as a mask.
const Operand *operand_mask_or_bytes(Builder *builder, Fit fit, const Form *form);
// Positions on an axis. With a NULL `form`, a vector of any length.
const Operand *operand_positions(Builder *builder, const Form *form, const Positions *positions);
// A length for a tensor of such positions.
Extent positions_length(Builder *builder, const Positions *positions);

// The dtype of `operand`; or any of `others`, in a case that mixes dtypes.
static inline DTypeSet dtypes_beside(Builder *builder, const Operand *operand, DTypeSet others) {
    return chance(builder, builder->swarm.mixed) ? others : dtype_bit(operand->dtype);
}

#endif
