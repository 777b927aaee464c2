#include "oracles/floats/interval.h"

#include <float.h>
#include <math.h>

#include "oracles/floats/arithmetic.h"
#include "oracles/floats/slack.h"

_Thread_local Arithmetic real_arithmetic;

static const double DIVISION_ULPS = 2.5;
// Half types are computed in float32 or natively; this is on top of the float32 error.
static const double HALF_ULPS = 2;
// Below this, the rounding error of a product or quotient of doubles may itself underflow.
static const double TINY = 0x1p-960;

Real real_anything(void) {
    return (Real){0, -INFINITY, INFINITY, true, true};
}

Real real_of_integer(DType dtype, int64_t integer) {
    Real x = real_exact((double)integer);
    __int128 nearest = (__int128)x.value;
    if (nearest > integer)
        x.low = nextafter(x.low, -INFINITY);
    if (nearest < integer)
        x.high = nextafter(x.high, INFINITY);
    if (dtype != DTYPE_FLOAT64)
        x.value = (float)integer;
    return real_rounded(dtype, x);
}

static void include(Real *x, double number) {
    if (number < x->low)
        x->low = number;
    if (number > x->high)
        x->high = number;
}

Real real_hull(Real x, Real other) {
    if (!real_is_nan(other)) {
        include(&x, other.low);
        include(&x, other.high);
    }
    x.nan |= other.nan;
    x.loose_sign |= other.loose_sign;
    x.slack = fmax(x.slack, other.slack);
    return x;
}

static void include_roundings(DType dtype, Real *x, double end) {
    include(x, dtype_round(dtype, end));
    if (dtype_is_half(dtype)) {
        include(x, (float)end);
        include(x, dtype_round(dtype, (float)end));
    }
}

Real real_rounded(DType dtype, Real x) {
    if (real_is_nan(x))
        return real_computed_nan();
    double low = x.low, high = x.high, value = x.value;
    x.value = dtype_round(dtype, dtype_is_half(dtype) ? (float)value : value);
    if (low != value || high != value || x.value != value) {
        include_roundings(dtype, &x, low);
        include_roundings(dtype, &x, high);
        x.slack = slack_after_rounding(dtype, x);
        if (real_arithmetic != ARITHMETIC_INTERVALS)
            x.value = value;
    }
    x.loose_sign &= real_contains(x, 0);
    return real_flushed(dtype, x);
}

static double unit_in_last_place(DType dtype) {
    return ldexp(1, 1 - DTYPES[dtype].precision);
}

// Zeros and infinities stay as they are, and nothing changes its sign.
static double moved_down(DType dtype, double end, double relative) {
    if (end == 0 || isinf(end))
        return end;
    double moved = add_down(end, -mul_up(fmax(fabs(end), DTYPES[dtype].smallest_normal), relative));
    return end > 0 ? fmax(moved, 0) : moved;
}

Real real_approximated(DType dtype, Real x, double ulps) {
    double relative = dtype_is_half(dtype) ? ulps * unit_in_last_place(DTYPE_FLOAT32) +
                                                 HALF_ULPS * unit_in_last_place(dtype)
                                           : ulps * unit_in_last_place(dtype);
    x.low = moved_down(dtype, x.low, relative);
    x.high = -moved_down(dtype, -x.high, relative);
    return real_rounded(dtype, x);
}

Real real_neg(Real x) {
    return (Real){-x.value, -x.high, -x.low, x.nan, x.loose_sign || x.nan, x.slack};
}

Real real_abs(Real x) {
    if (real_is_nan(x))
        return real_computed_nan();
    double near = real_contains(x, 0) ? 0 : fmin(fabs(x.low), fabs(x.high));
    return (Real){fabs(x.value), near, fmax(fabs(x.low), fabs(x.high)), x.nan, .slack = x.slack};
}

// `rounded`, or the double below it if the exact result, `rounded + error`, lies lower.
static double at_or_below(double rounded, double error) {
    return error < 0 ? nextafter(rounded, -INFINITY) : rounded;
}

static double below_overflow(double result, double a, double b) {
    return result > 0 && isfinite(a) && isfinite(b) && b != 0 ? DBL_MAX : result;
}

double add_down(double a, double b) {
    double sum = a + b;
    if (!isfinite(sum))
        return below_overflow(sum, a, b);
    return at_or_below(sum, fabs(a) >= fabs(b) ? b - (sum - a) : a - (sum - b));
}

double add_up(double a, double b) {
    return -add_down(-a, -b);
}

static double below_underflow(double result) {
    return result == 0 && !signbit(result) ? 0 : nextafter(result, -INFINITY);
}

static double mul_down(double a, double b) {
    double product = a * b;
    if (!isfinite(product))
        return below_overflow(product, a, b);
    if (fabs(product) < TINY && a != 0 && b != 0)
        return below_underflow(product);
    return at_or_below(product, fma(a, b, -product));
}

double mul_up(double a, double b) {
    return -mul_down(-a, b);
}

static double div_down(double a, double b) {
    double quotient = a / b;
    if (!isfinite(quotient))
        return below_overflow(quotient, a, b);
    if (a == 0 || isinf(b))
        return quotient;
    if (fabs(quotient) < TINY || fabs(a) < TINY)
        return below_underflow(quotient);
    double rest = fma(-quotient, b, a);
    return at_or_below(quotient, b < 0 ? -rest : rest);
}

static double div_up(double a, double b) {
    return -div_down(-a, b);
}

typedef double Directed(double a, double b);

// For an operation that is monotonic in each operand, so that its extremes lie at the corners.
static Real from_corners(double value, Real a, Real b, Directed *down, Directed *up) {
    if (real_is_nan(a) || real_is_nan(b))
        return real_computed_nan();
    Real result = {value, INFINITY, -INFINITY, a.nan || b.nan, a.loose_sign || b.loose_sign};
    const double as[] = {a.low, a.high}, bs[] = {b.low, b.high};
    int a_ends = a.low == a.high ? 1 : 2, b_ends = b.low == b.high ? 1 : 2;
    for (int i = 0; i < a_ends; i++) {
        for (int k = 0; k < b_ends; k++) {
            double low = down(as[i], bs[k]);
            result.nan |= isnan(low) != 0;
            include(&result, low);
            include(&result, up(as[i], bs[k]));
        }
    }
    return result;
}

static bool are_opposite_zeros(Real a, Real b) {
    return a.value == 0 && b.value == 0 && !signbit(a.value) != !signbit(b.value);
}

Real real_add(DType dtype, Real a, Real b) {
    Real sum = from_corners(a.value + b.value, a, b, add_down, add_up);
    // Compilers drop `+ 0` and turn `0 - x` into `-x`.
    sum.loose_sign |= are_opposite_zeros(a, b);
    sum.slack = fmax(slack_of_term(a), slack_of_term(b));
    return real_rounded(dtype, sum);
}

static bool may_be_infinite(Real x) {
    return x.low == -INFINITY || x.high == INFINITY;
}

Real real_mul(DType dtype, Real a, Real b) {
    Real product = from_corners(a.value * b.value, a, b, mul_down, mul_up);
    product.nan |=
        (real_contains(a, 0) && may_be_infinite(b)) || (real_contains(b, 0) && may_be_infinite(a));
    product.slack = slack_of_product(a, b);
    return real_rounded(dtype, product);
}

static Real quotient(Real a, Real b) {
    if (real_is_unsure_zero(b) && !real_is_nan(a))
        return real_anything();
    if (b.low == 0)
        b.low = b.high = b.value; // which has the zero's sign
    Real result = from_corners(a.value / b.value, a, b, div_down, div_up);
    result.nan |= b.low == 0 && real_contains(a, 0);
    result.slack = slack_of_quotient(a, b);
    return result;
}

Real real_div_correctly_rounded(DType dtype, Real a, Real b) {
    return real_rounded(dtype, quotient(a, b));
}

static Real approximate_quotient(DType dtype, Real a, Real b) {
    int exponent;
    bool by_power_of_two = real_is_point(b) && fabs(frexp(b.value, &exponent)) == 0.5;
    return by_power_of_two ? real_div_correctly_rounded(dtype, a, b)
                           : real_approximated(dtype, quotient(a, b), DIVISION_ULPS);
}

Real real_div(DType dtype, Real a, Real b) {
    // PyTorch itself multiplies by the reciprocal in `2 / x`, and that may be subnormal.
    Real reciprocal = real_div_correctly_rounded(dtype, real_exact(1), b);
    return real_hull(approximate_quotient(dtype, a, b), real_mul(dtype, a, reciprocal));
}

Real real_max(Real a, Real b) {
    if (real_is_nan(a) || real_is_nan(b))
        return real_computed_nan();
    Real larger = {isnan(a.value) || a.value >= b.value ? a.value : b.value, fmax(a.low, b.low),
                   fmax(a.high, b.high), a.nan || b.nan};
    larger.loose_sign =
        real_contains(larger, 0) &&
        (real_is_unsure_zero(a) || real_is_unsure_zero(b) || are_opposite_zeros(a, b));
    larger.slack = slack_of_max(a, b, larger);
    return larger;
}

Real real_min(Real a, Real b) {
    return real_neg(real_max(real_neg(a), real_neg(b)));
}
