// What one tensor must be.
#ifndef EDGEWISE_EXPECTED_H
#define EDGEWISE_EXPECTED_H

#include <math.h>

#include "corpus/case/tensor.h"

// The acceptable results for one float: low to high (none if low > high), and perhaps NaN.
typedef struct {
    double low, high;
    bool nan;
    bool loose_sign; // the sign of a zero, or the bits of a NaN, are unspecified
    // Unless 0, one end is infinite, and no finite number beyond this from the other is acceptable.
    float finite_width;
    double slack; // a width that is no sign of lost precision: floats/slack.h
} Bound;

// The same without an infinity that only an overflow on the way may give.
static inline Bound bound_finite_part(Bound bound) {
    if (bound.finite_width > 0 && isinf(bound.high))
        bound.high = bound.low + bound.finite_width;
    else if (bound.finite_width > 0)
        bound.low = bound.high - bound.finite_width;
    return bound;
}

typedef struct Expected {
    Tensor tensor;
    const Bound *bounds; // one per element, or NULL where only the tensor's own values will do
    // NULL, or how the bounds are too wide to mean anything. A value outside them is still wrong,
    // but one inside is not known to be right.
    const char *vague;
    bool estimated; // by the second oracle: docs/deep-programs.md
    // If so: what the intervals alone had said, or NULL if they gave up.
    const struct Expected *by_intervals;
} Expected;

// NULL if they say nothing.
static inline const Expected *expected_by_intervals(const Expected *expected) {
    return expected->estimated ? expected->by_intervals : expected;
}

#endif
