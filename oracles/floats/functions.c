#include "oracles/floats/functions.h"

#include <math.h>

#include "oracles/floats/slack.h"

// A function that never decreases.
typedef struct {
    double (*apply)(double);
    double domain_start; // NaN below it
    double least, most;
    double ulps;
    double ulps_per_unit; // of |x|: exp is often exp2(x * log2(e)), and that product is rounded
} Function;

// Beyond this, exp and sigmoid are 0, 1 or infinite in every dtype.
static const double LARGEST_USEFUL_ARGUMENT = 750;
static const double POW_ULPS = 8, POW_ULPS_PER_BINADE = 4;

static double sigmoid(double x) {
    return x < 0 ? exp(x) / (1 + exp(x)) : 1 / (1 + exp(-x));
}

static const Function SQRT = {sqrt, 0, 0, INFINITY, 3};
static const Function EXP = {exp, -INFINITY, 0, INFINITY, 4, 2};
static const Function LOG = {log, 0, -INFINITY, INFINITY, 4};
static const Function TANH = {tanh, -INFINITY, -1, 1, 8};
static const Function SIGMOID = {sigmoid, -INFINITY, 0, 1, 8, 2};

static Real apply(const Function *function, DType dtype, Real x) {
    if (real_is_nan(x) || x.high < function->domain_start)
        return real_computed_nan();
    Real y = {function->apply(x.value), function->apply(fmax(x.low, function->domain_start)),
              function->apply(x.high), x.nan || x.low < function->domain_start, x.loose_sign};
    if (x.low == 0 && x.high == 0)
        return real_rounded(dtype, y);
    y.slack = slack_through(x, y);
    double size = fmin(real_abs(x).high, LARGEST_USEFUL_ARGUMENT);
    y = real_approximated(dtype, y, function->ulps + function->ulps_per_unit * size);
    y.low = fmax(y.low, function->least);
    y.high = fmin(y.high, function->most);
    return y;
}

Real real_sqrt(DType dtype, Real x) {
    return apply(&SQRT, dtype, x);
}

Real real_exp(DType dtype, Real x) {
    return apply(&EXP, dtype, x);
}

Real real_log(DType dtype, Real x) {
    return apply(&LOG, dtype, x);
}

Real real_tanh(DType dtype, Real x) {
    return apply(&TANH, dtype, x);
}

Real real_sigmoid(DType dtype, Real x) {
    return apply(&SIGMOID, dtype, x);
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
