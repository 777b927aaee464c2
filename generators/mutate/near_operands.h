// The near misses that put something between a tensor and a call that reads it, or leave a call
// out.
#ifndef EDGEWISE_MUTATE_NEAR_OPERANDS_H
#define EDGEWISE_MUTATE_NEAR_OPERANDS_H

#include "generators/mutate/near_calls.h"

ArgumentTest is_read_tensor, may_be_omitted;
ArgumentChange change_by_cast, change_by_transposing, change_by_writing, change_by_no_op,
    change_by_omitting;

#endif
