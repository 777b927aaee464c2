// How the operations on a Real work in the evaluation that is under way: docs/deep-programs.md.
#ifndef EDGEWISE_ARITHMETIC_H
#define EDGEWISE_ARITHMETIC_H

typedef enum {
    ARITHMETIC_INTERVALS, // values are rounded to their dtype, and intervals hold the worst case
    ARITHMETIC_TRUTH,     // values keep the precision of a double
    ARITHMETIC_SAMPLE,    // the same, and the interval of a sum holds its usual error
} Arithmetic;

// It is no argument, so that an operator need not know of it. Only oracles/estimate.c sets it.
extern _Thread_local Arithmetic real_arithmetic;

#endif
