// A float, with the interval of the results that are acceptable for it.
#ifndef EDGEWISE_FLOATS_REAL_H
#define EDGEWISE_FLOATS_REAL_H

#include <math.h>
#include <stdbool.h>

typedef struct {
    double value;     // the reference's own answer, one of the acceptable ones
    double low, high; // the acceptable numbers; none if low > high
    bool nan;         // NaN is acceptable
    bool loose_sign;  // the sign of a zero, or the bits of a NaN, are unspecified
    double slack;     // the width that one generous rounding on the way would explain: slack.h
} Real;

static inline Real real_exact(double value) {
    return isnan(value) ? (Real){NAN, INFINITY, -INFINITY, true} : (Real){value, value, value};
}

static inline Real real_computed_nan(void) {
    return (Real){NAN, INFINITY, -INFINITY, true, true};
}

static inline double real_width(Real x) {
    return x.low < x.high ? x.high - x.low : 0;
}

#endif
