// The integer arithmetic that Python's numbers and PyTorch's tensors have in common.
#ifndef EDGEWISE_INTEGERS_H
#define EDGEWISE_INTEGERS_H

#include "oracles/interpreter/element.h"

// `op` is add, sub, mul, floor_divide, remainder, pow, a bitwise operator, or div, which truncates.
int64_t integer_binary(Machine *machine, OpId op, DType dtype, int64_t a, int64_t b);
// `order` is negative, zero or positive as the left operand is less, equal or greater.
bool comparison_holds(OpId op, int order);

#endif
