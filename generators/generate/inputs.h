// New inputs: their data, their declared sizes, their layout, and whether they are constants.
#ifndef EDGEWISE_GENERATE_INPUTS_H
#define EDGEWISE_GENERATE_INPUTS_H

#include "generators/generate/values.h"

const Operand *input_of_data(Builder *builder, DType dtype, const Form *form, Role role);
// Never a constant, so it can be written.
const Operand *input_to_write(Builder *builder, DType dtype, const Form *form);
// One element, which is `value`.
const Operand *input_of_integer(Builder *builder, Extent value);
// An input of another case, with `data`, a tensor per run. Its dtype and sizes follow the data, and
// it stays a constant only if that is the same in every run.
const Operand *input_adopted(Builder *builder, Input input, const Tensor *data);

const Layout *draw_layout(Builder *builder, int rank);

enum { REPEATS_ALLOWED = -2, ALL_DISTINCT = -1 };

// What a tensor of positions on an axis may hold.
typedef struct {
    Extent size;
    bool negative; // may count from the end
    bool int32;    // may be int32
    int distinct;  // the axis along which no position repeats, or one of the two above
} Positions;

// Fills the tensor with positions below `size`, which is above 0.
void draw_positions(Builder *builder, Tensor *tensor, const Positions *positions, int64_t size);
// `form` must be empty where the size is 0, and leave room for distinct positions.
const Operand *input_of_positions(Builder *builder, const Form *form, const Positions *positions);

#endif
