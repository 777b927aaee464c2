// The integer arithmetic that Python's numbers and PyTorch's tensors have in common.
#ifndef EDGEWISE_INTEGERS_H
#define EDGEWISE_INTEGERS_H

#include "oracles/interpreter/element.h"

// `op` is add, sub, mul, floor_divide, remainder, fmod, pow, a bitwise operator, or div, which
// truncates. A shift is Python's.
int64_t integer_binary(Machine *machine, OpId op, DType dtype, int64_t a, int64_t b);
// PyTorch's shift drops the bits that leave, and all of them for a count outside the width.
int64_t integer_shifted(Machine *machine, OpId op, DType dtype, int64_t a, int64_t count);
// `order` is negative, zero or positive as the left operand is less, equal or greater.
bool comparison_holds(OpId op, int order);

#endif
