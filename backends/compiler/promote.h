// PyTorch's type promotion, over graph nodes.
#ifndef EDGEWISE_PROMOTE_H
#define EDGEWISE_PROMOTE_H

#include "backends/compiler/graph.h"

// The smallest dtype that takes the values of both.
DType promote_pair(DType a, DType b);
// The dtype of an operator over tensors and Python scalars. NULL operands are skipped.
DType promote_operands(Node *const *operands, int count);
// The dtype of an operator whose results are fractions.
DType promote_to_float(DType dtype);
// The dtype in which a float dtype's arithmetic is carried out.
DType promote_half(DType dtype);

#endif
