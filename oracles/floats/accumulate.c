#include "oracles/floats/accumulate.h"

#include <float.h>
#include <math.h>

#include "oracles/floats/arithmetic.h"
#include "oracles/floats/slack.h"

// The value of the lowest set bit of a finite, nonzero number.
static double grain_of(double number) {
    int exponent;
    uint64_t significand = (uint64_t)(fabs(frexp(number, &exponent)) * 0x1p53);
    return ldexp(1, exponent - DBL_MANT_DIG + __builtin_ctzll(significand));
}

// The relative error of one rounding.
static double roundoff(DType dtype) {
    return ldexp(1, -DTYPES[dtype].precision);
}

// (1 + roundoff)^roundings - 1
static double compounded(DType dtype, double roundings) {
    return expm1(roundings * roundoff(dtype));
}

void real_sum_add(RealSum *sum, Real term) {
    sum->maybe_nan_term |= term.nan;
    real_sum_follow(sum, term.value);
    if (real_is_nan(term)) {
        sum->nan_term = true;
    } else if (term.low == INFINITY) {
        sum->plus_infinity = true;
    } else if (term.high == -INFINITY) {
        sum->minus_infinity = true;
    } else if (term.low == 0 && term.high == 0) {
        sum->loose_zero |= term.loose_sign || signbit(term.value);
    } else {
        sum->nonzero_terms++;
        sum->slack = fmax(sum->slack, slack_of_term(term));
        sum->low = add_down(sum->low, term.low);
        sum->high = add_up(sum->high, term.high);
        sum->positive = add_up(sum->positive, fmax(term.high, 0));
        sum->negative = add_up(sum->negative, fmax(-term.low, 0));
        if (term.low != term.high)
            sum->inexact_term = true;
        else
            sum->grain = fmin(grain_of(term.low), sum->grain != 0 ? sum->grain : INFINITY);
    }
}

// Roundings of either sign add up as a random walk, over the partial sums of this order or of a
// shuffled one. Equal or tiny terms all round the same way, though. Adding them in float32 shows
// that, and for a half type it has a bound. A compiler is allowed many times a sample's error, so
// a part of each is enough.
static double usual_error(const RealSum *sum, DType dtype) {
    double terms = (double)sum->nonzero_terms;
    double walk = roundoff(dtype) * sqrt(sum->partial_squares + terms * sum->squares / 2);
    if (dtype == DTYPE_FLOAT32)
        return walk + fabs(sum->single - sum->value) / 2;
    return fmax(walk, roundoff(dtype) * terms * fabs(sum->value) / 8);
}

static double sum_error(const RealSum *sum, DType dtype) {
    double reach = fmax(sum->positive, sum->negative), roundings = (double)sum->nonzero_terms;
    bool may_flush = sum->inexact_term || sum->grain < DTYPES[dtype].smallest_normal;
    if (sum->nonzero_terms <= 1 || (!may_flush && reach * roundoff(dtype) <= sum->grain))
        return 0;
    // The second bound is Jeannerod and Rump's, and the tighter one for very many terms.
    double error = fmin(compounded(dtype, roundings) * reach,
                        roundings * roundoff(dtype) * (sum->positive + sum->negative));
    // A double has digits to spare for the worst case.
    if (real_arithmetic == ARITHMETIC_SAMPLE && dtype != DTYPE_FLOAT64)
        error = fmin(error, usual_error(sum, dtype));
    bool cancels = sum->positive > 0 && sum->negative > 0;
    double flushes = real_arithmetic == ARITHMETIC_SAMPLE ? 1 : roundings;
    return error + (may_flush && cancels ? flushes * DTYPES[dtype].smallest_normal : 0);
}

Real real_sum_result(const RealSum *sum, DType dtype) {
    if (sum->nan_term || (sum->plus_infinity && sum->minus_infinity))
        return real_computed_nan();
    double error = sum_error(sum, dtype), largest = DTYPES[dtype].largest;
    bool may_rise = sum->plus_infinity || (sum->positive > 0 && sum->positive + error > largest);
    bool may_sink = sum->minus_infinity || (sum->negative > 0 && sum->negative + error > largest);
    Real result = {sum->value, may_sink ? -INFINITY : add_down(sum->low, -error),
                   may_rise ? INFINITY : add_up(sum->high, error),
                   sum->maybe_nan_term || (may_rise && may_sink), sum->loose_zero};
    result.slack = fmax(sum->slack, slack_of_sum(dtype, fmax(sum->positive, sum->negative)));
    // Terms of one sign lose at most a fraction to each rounding, however large the error.
    double kept =
        error == 0 ? 1 : 1 / (1 + compounded(dtype, 2 + (double)sum->nonzero_terms * 1.01));
    if (sum->negative == 0)
        result.low = fmax(result.low, sum->low * kept);
    if (sum->positive == 0)
        result.high = fmin(result.high, sum->high * kept);
    if (sum->plus_infinity || sum->minus_infinity)
        result.low = result.high = sum->plus_infinity ? INFINITY : -INFINITY;
    return real_rounded(dtype, result);
}

RealProduct real_product_start(void) {
    return (RealProduct){real_exact(1), 1, 1, 1};
}

void real_product_add(RealProduct *product, Real factor) {
    product->product = real_mul(DTYPE_FLOAT64, product->product, factor);
    product->factors++;
    Real size = real_abs(factor);
    product->has_zero |= size.low == 0;
    product->has_infinity |= size.high == INFINITY;
    if (real_is_nan(size) || size.high == 0 || size.low == INFINITY)
        return;
    product->growth = mul_up(product->growth, fmax(size.high, 1));
    product->decay *= fmin(size.low, 1);
    product->inexact_factor |= size.low != size.high;
    if (size.low == size.high)
        product->odd_part *= size.low / grain_of(size.low);
}

Real real_product_result(const RealProduct *product, DType dtype) {
    Real result = product->product;
    if (real_is_nan(result))
        return result;
    bool exact = !product->inexact_factor && product->odd_part * roundoff(dtype) < 1;
    double error = exact ? 0 : compounded(dtype, (double)product->factors);
    bool overflows = product->growth * (1 + error) > DTYPES[dtype].largest;
    bool underflows = product->decay < DTYPES[dtype].smallest_normal * (1 + error);
    if ((overflows && (product->decay < 1 || product->has_zero)) ||
        (underflows && (product->growth > 1 || product->has_infinity)))
        return real_anything();
    if (!exact)
        result = real_mul(DTYPE_FLOAT64, result, (Real){1, fmax(1 - error, 0x1p-100), 1 + error});
    // Among subnormals a rounding error is no longer relative.
    return underflows ? real_approximated(dtype, result, (double)product->factors)
                      : real_rounded(dtype, result);
}
