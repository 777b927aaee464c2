// Interval arithmetic over every result that a correct compiler may give: docs/floats.md.
// Each operation takes the dtype that it is computed in, and its result covers both the rounded
// value and the unrounded one, which is what allows wider intermediates and fused multiply-add.
#ifndef EDGEWISE_INTERVAL_H
#define EDGEWISE_INTERVAL_H

#include <math.h>

#include "corpus/case/dtype.h"
#include "oracles/floats/real.h"

Real real_of_integer(DType dtype, int64_t integer);
// Accepts all there is. No result may be this, for it could not fail.
Real real_anything(void);

static inline bool real_is_nan(Real x) {
    return x.low > x.high;
}

// One number, and not NaN.
static inline bool real_is_point(Real x) {
    return x.low == x.high && !x.nan;
}

static inline bool real_contains(Real x, double number) {
    return x.low <= number && number <= x.high;
}

// May be zero, but is not certain to be a zero of known sign.
static inline bool real_is_unsure_zero(Real x) {
    return real_contains(x, 0) && (x.low != x.high || x.loose_sign);
}

// Also accepts what `other` does; keeps the value of `x`.
Real real_hull(Real x, Real other);

// Also accepts zero in place of a subnormal.
static inline Real real_flushed(DType dtype, Real x) {
    double normal = DTYPES[dtype].smallest_normal;
    if (x.low > 0 && x.low < normal)
        x.low = 0;
    else if (x.high < 0 && x.high > -normal)
        x.high = 0;
    else
        return x;
    x.slack = fmax(x.slack, 2 * normal);
    return x;
}

// Rounds the value, and accepts each number unrounded, rounded, or flushed.
Real real_rounded(DType dtype, Real x);
// As real_rounded, after a relative error of `ulps` units in the last place.
Real real_approximated(DType dtype, Real x, double ulps);

Real real_neg(Real x);
Real real_abs(Real x);
Real real_add(DType dtype, Real a, Real b);
Real real_mul(DType dtype, Real a, Real b);
// These two give real_anything for a divisor that is an unsure zero.
Real real_div_correctly_rounded(DType dtype, Real a, Real b);
Real real_div(DType dtype, Real a, Real b);
Real real_max(Real a, Real b);
Real real_min(Real a, Real b);

// Sums and products of doubles, rounded outwards.
double add_down(double a, double b);
double add_up(double a, double b);
double mul_up(double a, double b);

#endif
