// What becomes of a float that is stored in an evaluation of the second oracle:
// docs/deep-programs.md.
#ifndef EDGEWISE_SAMPLING_H
#define EDGEWISE_SAMPLING_H

#include "oracles/floats/interval.h"
#include "oracles/interpreter/sample_log.h"

typedef enum {
    KEEP_VALUE, // as if it were exact
    // A sample is one number from the interval. The last two stand for systematic errors.
    KEEP_RANDOM,
    KEEP_OUTWARD,
    KEEP_DOWNWARD,
    KEEP_ESTIMATE, // the part of the interval that the samples make credible
} Keep;

typedef struct Sampling {
    Keep keep;
    uint64_t random;
    SampleLog log;
} Sampling;

void sampling_free(Sampling *sampling);
// What to store in place of `x`. `place` tells the element from those of another course.
Real sampling_keep(Sampling *sampling, DType dtype, uint64_t place, Real x);
// Call for each float that a run gives as a result. The last evaluation gets its `finite_width`.
float sampling_finite_width(Sampling *sampling, DType dtype, Real x);

#endif
