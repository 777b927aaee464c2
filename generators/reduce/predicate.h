// The question that the reducer asks about each smaller case.
#ifndef EDGEWISE_REDUCE_PREDICATE_H
#define EDGEWISE_REDUCE_PREDICATE_H

#include "oracles/reference.h"

typedef enum {
    REDUCE_KEEP,   // the candidate fails the same way
    REDUCE_REJECT, // it does not
    REDUCE_STOP,   // out of time, or interrupted: return the best so far
} ReduceAnswer;

// Only ever sees valid, conclusive candidates. Its arguments and `scratch` last for the call.
typedef ReduceAnswer ReducePredicate(void *context, Arena *scratch, const Case *candidate,
                                     const Expectation *expectation);

#endif
