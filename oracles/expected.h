// What one tensor must be.
#ifndef EDGEWISE_EXPECTED_H
#define EDGEWISE_EXPECTED_H

#include "corpus/case/tensor.h"

// The acceptable results for one float: low to high (none if low > high), and perhaps NaN.
typedef struct {
    double low, high;
    bool nan;
    bool loose_sign; // the sign of a zero, or the bits of a NaN, are unspecified
    double slack;    // a width that is no sign of lost precision: floats/slack.h
} Bound;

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
