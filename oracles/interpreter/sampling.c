#include "oracles/interpreter/sampling.h"

#include "oracles/floats/slack.h"

// A compiler may be this many times as far from the truth as the farthest sample, and some ULP.
static const double FACTOR = 16, ULPS = 2;
// A systematic error goes this share of the way to an end of each interval. With FACTOR, that
// admits several times the error of a compiler that goes all the way.
static const double SYSTEMATIC_SHARE = 0.25;
// An interval is lopsided if it reaches this many times as far to one side of its value.
static const double LOPSIDED = 2;
// Within this share of a value from its interval's finite end, the other end comes from an
// overflow. Near a pole, where every number up to the infinity is possible, it is farther.
static const double NEAR_END = 0.01;

void sampling_free(Sampling *sampling) {
    sample_log_free(&sampling->log);
}

// From 0 to 1, by SplitMix64.
static double next_random(Sampling *sampling) {
    uint64_t bits = sampling->random += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

static double between(double from, double to, double share) {
    return isfinite(to - from) ? from + (to - from) * share : share < 0.5 ? from : to;
}

// A double has no numbers between neighbours, where an error must still add up.
static double towards(DType dtype, double value, double end) {
    return dtype == DTYPE_FLOAT64 || isinf(end) ? end : between(value, end, SYSTEMATIC_SHARE);
}

static double draw(Sampling *sampling, DType dtype, Real x) {
    if (x.low == x.high || isnan(x.value))
        return x.value;
    if (sampling->keep == KEEP_RANDOM)
        return between(x.low, x.high, next_random(sampling));
    return towards(dtype, x.value, sampling->keep == KEEP_OUTWARD && x.value > 0 ? x.high : x.low);
}

// A NaN says nothing about how far a number may stray.
static void note(Range *range, double sample) {
    if (!range)
        return;
    if (isnan(sample)) {
        range->least = -INFINITY;
        range->most = INFINITY;
    }
    range->least = sample < range->least ? sample : range->least;
    range->most = sample > range->most ? sample : range->most;
}

// The sample of an inexact float keeps the least width there is, since a body may ask whether a
// float is exact before it allows for an error.
static Real sampled(Sampling *sampling, Range *range, DType dtype, Real x) {
    double sample = draw(sampling, dtype, x);
    note(range, sample);
    if (isnan(sample))
        return real_is_nan(x) ? x : real_computed_nan();
    Real kept = {sample, sample, sample, .loose_sign = x.loose_sign && sample == 0};
    if (isfinite(sample) && sample < x.high)
        kept.high = nextafter(sample, INFINITY);
    else if (isfinite(sample) && sample > x.low)
        kept.low = nextafter(sample, -INFINITY);
    return kept;
}

// The error of the farthest sample, or NaN without samples.
static double yardstick(const Range *range, double truth) {
    return range ? fmax(range->most - truth, truth - range->least) : NAN;
}

static double allowance(DType dtype, double truth, double error) {
    double size = fmax(fabs(truth), DTYPES[dtype].smallest_normal);
    return FACTOR * error + ULPS * ldexp(size, 1 - DTYPES[dtype].precision);
}

// Near a kink, as that of relu, the samples may all lie on the flat side, and say nothing of the
// other. The interval shows that by being lopsided.
static bool samples_tell(Real x, double error) {
    double below = x.value - x.low, above = x.high - x.value;
    return error > 0 && isfinite(error) && below <= LOPSIDED * above && above <= LOPSIDED * below;
}

static Real estimated(const Range *range, DType dtype, Real x) {
    if (x.low >= x.high)
        return x;
    double error = yardstick(range, x.value);
    if (!x.nan && samples_tell(x, error)) {
        double reach = allowance(dtype, x.value, error);
        x.low = fmax(x.low, x.value - reach);
        x.high = fmin(x.high, x.value + reach);
        x.loose_sign &= real_contains(x, 0);
    }
    x.slack = slack_without_history(dtype, x);
    return x;
}

Real sampling_keep(Sampling *sampling, DType dtype, uint64_t place, Real x) {
    Range *range = sample_log_next(&sampling->log, place);
    return sampling->keep == KEEP_ESTIMATE ? estimated(range, dtype, x)
                                           : sampled(sampling, range, dtype, x);
}

float sampling_finite_width(Sampling *sampling, DType dtype, Real x) {
    if (sampling->keep == KEEP_VALUE)
        return 0;
    if (sampling->keep != KEEP_ESTIMATE) {
        note(sample_log_next(&sampling->log, 0), x.value);
        Range *finite = sample_log_next(&sampling->log, 0);
        note(isfinite(x.value) ? finite : NULL, x.value);
        return 0;
    }
    bool overflows = isinf(yardstick(sample_log_next(&sampling->log, 0), x.value));
    double error = yardstick(sample_log_next(&sampling->log, 0), x.value);
    double to_end = fmin(x.value - x.low, x.high - x.value);
    if (!overflows || !(error > 0) || !isfinite(x.value) || isfinite(x.high - x.low) ||
        to_end > NEAR_END * fabs(x.value))
        return 0;
    return (float)(2 * to_end + allowance(dtype, x.value, error));
}
