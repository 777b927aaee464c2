// What a NODE_MAP computes of one element, for the lowering and for constant folding alike.
#ifndef EDGEWISE_ELEMENTWISE_H
#define EDGEWISE_ELEMENTWISE_H

#include "backends/compiler/shapes.h"

// The dtype to which operand k is converted first.
DType elementwise_operand_dtype(const Node *map, int k);
// Whether the second operand has digits that count, and that a half `compute` would lose.
bool elementwise_keeps_wide_operand(const Node *map);
// The result, not yet narrowed to the node's dtype, for operands that have been so converted.
Term *elementwise_value(const Shapes *shapes, const Node *map, Term *const operands[3]);

#endif
