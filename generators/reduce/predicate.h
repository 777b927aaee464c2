// The question that the reducer asks about each smaller case.
#ifndef EDGEWISE_REDUCE_PREDICATE_H
#define EDGEWISE_REDUCE_PREDICATE_H

#include "oracles/reference.h"

typedef enum {
    REDUCE_KEEP,   // the candidate fails the same way
    REDUCE_REJECT, // it does not
    REDUCE_STOP,   // out of time, or interrupted: return the best so far
} ReduceAnswer;

// What a candidate changes in the best case so far.
typedef enum {
    STEP_STRUCTURE, // takes code away, or puts a value in its place
    STEP_OPERATOR,  // puts a plainer operator in the place of another
    STEP_SYNONYM,   // does the same work under another name
    STEP_DTYPE,
    STEP_DETAIL, // sizes, data, arguments and spellings
    STEP_INLINE, // writes the same calls in fewer statements
} ReduceStep;

// Only ever sees valid, conclusive candidates, and vague ones only while the best so far is vague.
// Its arguments and `scratch` last for the call.
typedef ReduceAnswer ReducePredicate(void *context, Arena *scratch, const Case *candidate,
                                     const Expectation *expectation, ReduceStep step);

#endif
