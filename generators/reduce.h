// The reducer: makes a case smaller for as long as a predicate holds.
#ifndef EDGEWISE_REDUCE_H
#define EDGEWISE_REDUCE_H

#include "oracles/reference.h"

typedef enum {
    REDUCE_KEEP,   // the candidate fails the same way
    REDUCE_REJECT, // it does not
    REDUCE_STOP,   // out of time, or interrupted: return the best so far
} ReduceAnswer;

// Only ever sees valid, conclusive candidates. Its arguments and `scratch` last for the call.
typedef ReduceAnswer ReducePredicate(void *context, Arena *scratch, const Case *candidate,
                                     const Expectation *expectation);

// `failing` is valid, and the caller has seen it fail. The result lives in `arena`, keeps the
// note, origin and attachments, and stores the reference's outputs. The same answers give the same
// result.
Case reduce_case(Arena *arena, const Case *failing, ReducePredicate *predicate, void *context);

#endif
