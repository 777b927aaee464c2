// The reducer: makes a case smaller for as long as a predicate holds.
#ifndef EDGEWISE_REDUCE_H
#define EDGEWISE_REDUCE_H

#include "generators/reduce/predicate.h"

// `failing` is valid, and the caller has seen it fail. The result lives in `arena`, keeps the
// note, origin and attachments, and stores the reference's outputs. The same answers give the same
// result.
Case reduce_case(Arena *arena, const Case *failing, ReducePredicate *predicate, void *context);

#endif
