#include "oracles/floats/functions.h"

#include <float.h>
#include <math.h>

#include "oracles/floats/slack.h"
#include "oracles/floats/special.h"

typedef struct {
    double low, high;
} Range;

// The points `first + k * spacing`, for every integer k, that lie at or below `last`.
typedef struct {
    bool exist;
    double first, spacing, last;
} Points;

typedef struct {
    double (*apply)(double);
    Range domain; // the result is NaN outside it
    Range range;  // no result may lie outside it
    double ulps;  // the relative error
    struct {
        double ulps;
        double (*times)(double x);
    } more_ulps;      // a relative error that depends on the argument
    double absolute;  // a further error, in ULP of the number 1
    double exact_at;  // here, as at 0, a result of 0, 1/2 or 1 has no error
    bool is_periodic; // a kernel may take whole periods from the argument in its own precision
    // Between these points the function is monotonic, or else convex. The values at the turning
    // points alternate between two numbers.
    Points turns, poles;
    bool convex;
} Function;

// Beyond this, every exponential is 0, 1 or infinite in every dtype.
static const double LARGEST_USEFUL_ARGUMENT = 1100;
static const double POW_ULPS = 8, POW_ULPS_PER_BINADE = 4, ATAN2_ULPS = 48;
// Beyond this size, an argument must be reduced to one period more carefully than by subtracting.
static const double LARGEST_PLAINLY_REDUCED = 128;
// The slack that an absolute error brings, as its multiple: room for a few such errors to add up.
static const double ABSOLUTE_SLACK = 64;

// An exponential is often exp2(x * log2(e)), and that product is rounded.
static double size_of(double x) {
    return fmin(fabs(x), LARGEST_USEFUL_ARGUMENT);
}

// A step of Newton's method on erf cannot tell arguments apart whose erf rounds alike.
static double condition_of_inverse_erf(double x) {
    return fabs(x) < 1 ? 1 / (1 - fabs(x)) / fmax(1, -log(1 - fabs(x))) : 0;
}

// Below 0, digamma takes the tangent of a rounded multiple of pi, which is steep near a pole.
static double condition_of_reflection(double x) {
    return x < -0.5 && x != rint(x) ? 1 / fabs(x - rint(x)) : 0;
}

// clang-format off
#define BETWEEN(low, high) {low, high}
#define FROM(low) {low, INFINITY}
#define ANY FROM(-INFINITY)
#define NOT_NEGATIVE FROM(0)
#define UNIT BETWEEN(-1, 1)
#define AT(point) {true, point, 0, point}
#define EVERY(spacing, first) {true, first, spacing, INFINITY}
#define DOWN_FROM(integer) {true, integer, 1, integer}
// clang-format on

static const Function FUNCTIONS[PRIMITIVE_COUNT] = {
#define FUNCTION(id, ...) [OP_##id] = {__VA_ARGS__},
#include "oracles/floats/functions.def"
#undef FUNCTION
};

bool is_real_function(OpId op) {
    return !op_is_composite(op) && FUNCTIONS[op].apply;
}

// The k of the points that may lie in `x`. Its margin covers the rounding of their positions.
static Range points_within(const Points *points, Range x) {
    if (!points->exist || x.low > points->last)
        return (Range){1, 0};
    if (points->spacing == 0)
        return (Range){0, x.high >= points->first ? 0 : -1};
    double margin = fmax(fabs(x.low), fabs(x.high)) * 0x1p-51;
    return (Range){ceil((x.low - margin - points->first) / points->spacing),
                   floor((fmin(x.high + margin, points->last) - points->first) / points->spacing)};
}

static bool holds_point(const Points *points, Range x) {
    Range k = points_within(points, x);
    return k.low <= k.high;
}

static Real with_value_at(const Function *function, Real y, double x) {
    return real_hull(y, real_exact(function->apply(x)));
}

// Adds to `y` all the values over `x`, which holds no pole.
static Real with_values_over(const Function *function, Real y, Range x) {
    y = with_value_at(function, with_value_at(function, y, x.low), x.high);
    if (function->convex && isfinite(y.high))
        y.low = fmin(y.low, 2 * function->apply(x.low / 2 + x.high / 2) - y.high);
    const Points *turns = &function->turns;
    Range k = points_within(turns, x);
    for (int odd = 0; odd < 2; odd++)
        if (k.low < k.high || (k.low == k.high && fabs(fmod(k.low, 2)) == odd))
            y = with_value_at(function, y, turns->first + odd * turns->spacing);
    return y;
}

// `x`, give or take that many ULP of the number 1. A half type is computed in float32.
static Real give_or_take(DType dtype, Real x, double ulps) {
    double error = ulps * (dtype == DTYPE_FLOAT64 ? DBL_EPSILON : FLT_EPSILON);
    x.low -= error;
    x.high += error;
    x.slack = fmax(x.slack, ABSOLUTE_SLACK * error);
    return x;
}

static Real with_error(const Function *function, DType dtype, Range x, Real y) {
    double ulps = function->ulps, (*times)(double) = function->more_ulps.times;
    if (times)
        ulps += function->more_ulps.ulps * fmax(times(x.low), times(x.high));
    y = real_approximated(dtype, y, ulps);
    if (function->absolute > 0)
        y = real_rounded(dtype, give_or_take(dtype, y, function->absolute));
    y.low = fmax(y.low, function->range.low);
    y.high = fmin(y.high, function->range.high);
    return y;
}

// A term of a tiny exponential may be flushed. XNNPACK adds a correction to a power of two, and
// oneDNN builds half of the result and doubles it.
static Real with_flushed_term(DType dtype, Real y) {
    double term = 2 * DTYPES[dtype_is_half(dtype) ? DTYPE_FLOAT32 : dtype].smallest_normal;
    y.low = fmax(y.low - term, 0);
    if (y.high >= term / 2)
        y.high += term;
    y.slack = fmax(y.slack, ABSOLUTE_SLACK * term);
    return y;
}

Real real_function(OpId op, DType dtype, Real x) {
    const Function *function = &FUNCTIONS[op];
    if (function->is_periodic && !real_is_nan(x) && (x.low != 0 || x.high != 0))
        x = give_or_take(dtype, x, 2 + fmin(real_abs(x).high, LARGEST_PLAINLY_REDUCED));
    Range inside = {fmax(x.low, function->domain.low), fmin(x.high, function->domain.high)};
    if (real_is_nan(x) || inside.low > inside.high)
        return real_computed_nan();
    bool is_point = x.low == x.high;
    if ((!is_point || real_is_unsure_zero(x)) && holds_point(&function->poles, inside))
        return real_anything();
    Real y = real_exact(function->apply(x.value));
    if (!is_point)
        y = with_values_over(function, y, inside);
    else if (isnan(x.value))
        y = with_value_at(function, y, x.low);
    if (real_is_nan(y))
        return real_computed_nan();
    y.nan |= x.nan || x.low < inside.low || x.high > inside.high;
    // A kernel with an absolute error subtracts, as in exp(x) - 1, and so loses a zero's sign.
    y.loose_sign = x.loose_sign || (function->absolute > 0 && function->exact_at == 0) ||
                   function->is_periodic;
    if (is_point && (x.low == 0 || x.low == function->exact_at) && 2 * y.low == floor(2 * y.low))
        return real_rounded(dtype, y);
    y.slack = slack_through(x, y);
    y = with_error(function, dtype, inside, y);
    return op == OP_EXP || op == OP_EXP2 ? with_flushed_term(dtype, y) : y;
}

Real real_copysign(Real x, Real sign) {
    Real size = real_abs(x);
    if (real_is_nan(x))
        return size;
    Real result = signbit(sign.value) ? real_neg(size) : size;
    if (!sign.nan && !real_is_unsure_zero(sign))
        return result;
    result = real_hull(result, real_neg(result));
    result.loose_sign = true;
    return result;
}

// An end of the interval; for a zero, with its sign.
static double end_of(Real x, bool upper) {
    return real_is_point(x) ? x.value : upper ? x.high : x.low;
}

Real real_atan2(DType dtype, Real y, Real x) {
    if (real_is_nan(y) || real_is_nan(x))
        return real_computed_nan();
    if ((real_is_unsure_zero(y) && x.low <= 0) || (real_contains(y, 0) && real_is_unsure_zero(x)))
        return real_anything();
    Real angle = real_exact(atan2(y.value, x.value));
    for (int corner = 0; corner < 4; corner++)
        angle = real_hull(angle, real_exact(atan2(end_of(y, corner & 1), end_of(x, corner & 2))));
    angle.nan |= y.nan || x.nan;
    angle.loose_sign = true;
    angle.slack = slack_through_both(y, x, angle);
    return real_approximated(dtype, angle, ATAN2_ULPS);
}

static bool pow_may_jump(Real base, Real exponent) {
    bool holds_integer = floor(exponent.high) >= exponent.low;
    if (base.low < 0 && exponent.low != exponent.high && holds_integer)
        return true;
    // Through 1 / sqrt(x), a negative zero gives -inf where pow gives inf.
    bool unsure_pole =
        real_is_unsure_zero(base) || (base.value == 0 && signbit(base.value) && !holds_integer);
    return real_contains(base, 0) && exponent.low < 0 && unsure_pole;
}

static Real pow_of_numbers(Real base, Real exponent) {
    Real result = real_exact(pow(base.value, exponent.value));
    double zero = base.value == 0 ? base.value : 0;
    const double bases[] = {base.low == 0 ? zero : base.low, base.high == 0 ? zero : base.high,
                            real_contains(base, 0) ? zero : base.low};
    for (int i = 0; i < 3; i++) {
        result = real_hull(result, real_exact(pow(bases[i], exponent.low)));
        result = real_hull(result, real_exact(pow(bases[i], exponent.high)));
    }
    // Through sqrt, -inf gives NaN where pow gives a number.
    result.nan |= base.low == -INFINITY && floor(exponent.high) < exponent.low;
    return result;
}

Real real_pow(DType dtype, Real base, Real exponent) {
    if ((real_is_point(exponent) && exponent.value == 0) ||
        (real_is_point(base) && base.value == 1))
        return real_exact(1);
    if (real_is_nan(base) || real_is_nan(exponent))
        return real_contains(base, 1) || real_contains(exponent, 0) ? real_anything()
                                                                    : real_computed_nan();
    if (pow_may_jump(base, exponent))
        return real_anything();
    Real result = pow_of_numbers(base, exponent);
    result.nan |= base.nan || exponent.nan;
    result.loose_sign = true;
    result.slack = slack_through_both(base, exponent, result);
    double binades = isnormal(result.value) ? fabs(log2(fabs(result.value))) : 0;
    return real_approximated(dtype, result, POW_ULPS + POW_ULPS_PER_BINADE * binades);
}
