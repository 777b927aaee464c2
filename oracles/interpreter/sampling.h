// What becomes of a float that is stored in an evaluation of the second oracle:
// docs/deep-programs.md. Each evaluation of a run stores its floats in the same order.
#ifndef EDGEWISE_SAMPLING_H
#define EDGEWISE_SAMPLING_H

#include "oracles/floats/interval.h"

typedef enum {
    KEEP_VALUE, // as if it were exact
    // A sample is one number from the interval. The last two stand for systematic errors.
    KEEP_RANDOM,
    KEEP_OUTWARD,
    KEEP_DOWNWARD,
    KEEP_ESTIMATE, // the part of the interval that the samples make credible
} Keep;

// What the samples have made of one stored float.
typedef struct {
    double least, most;
} Range;

// Start with zeros, and end with sampling_free.
typedef struct Sampling {
    Keep keep;
    uint64_t random;
    Range *ranges; // in the order of storing
    int64_t range_count, capacity;
    int64_t next;
    uint64_t trace; // hashes the places that this evaluation has stored to
} Sampling;

void sampling_begin_evaluation(Sampling *sampling, Keep keep);
// What to store at position `at` in place of `x`, which may then be more precise than its dtype.
Real sampling_keep(Sampling *sampling, DType dtype, int64_t at, Real x);
// Call for each float that a run gives as a result. The last evaluation gets its `finite_width`.
float sampling_finite_width(Sampling *sampling, DType dtype, Real x);
void sampling_free(Sampling *sampling);

#endif
