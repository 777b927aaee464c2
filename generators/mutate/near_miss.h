// Near misses: one change to a program, of the kind that a rewrite ought to check for.
#ifndef EDGEWISE_MUTATE_NEAR_MISS_H
#define EDGEWISE_MUTATE_NEAR_MISS_H

#include "generators/mutate/graft.h"

typedef enum {
    MISS_NONE,
    // In a call.
    MISS_AXIS,
    MISS_KEEPDIM,
    MISS_NUMBER,  // a scalar operand
    MISS_INTEGER, // a bound, a stride, a padding
    MISS_SCALAR,  // a scalar for a tensor, or a constant tensor for a scalar
    MISS_ORDER,
    MISS_DTYPE_ARGUMENT,
    MISS_CAST,
    MISS_TRANSPOSED,
    MISS_SIBLING,
    MISS_OPTION,
    MISS_WRITE,
    MISS_NO_OP, // between a value and its user
    MISS_OMITTED,
    // After the calls.
    MISS_SECOND_USER,
    // In the inputs.
    MISS_DTYPE,
    MISS_BROADCAST,
    MISS_LAYOUT,
    MISS_CONSTNESS,
    MISS_UNIFORM, // a constant that is all 0, all 1 or the like
    MISS_SAME_TENSOR,
    MISS_MASK,
    MISS_VALUES,
    MISS_DYNAMIC,
    MISS_EMPTY,
    MISS_SIZE,
} Miss;

enum { MISS_COUNT = MISS_SIZE + 1 };

// Never MISS_NONE.
Miss miss_draw(Random *random);
const char *miss_name(Miss miss);
bool miss_needs_equal_sizes(Miss miss);

// Carries over every statement of a graft that has not begun, with that one change. Abandons if
// the change has no place, or makes any statement invalid.
void near_miss_graft(Graft *graft, Miss miss);

#endif
