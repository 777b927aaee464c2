#include "oracles/interpreter/sampling.h"

#include <stdlib.h>

#include "corpus/case/arena.h"
#include "oracles/floats/slack.h"

// A compiler may be this many times as far from the truth as the farthest sample, and some ULP.
static const double FACTOR = 16, ULPS = 2;
// A systematic error goes this share of the way to an end of each interval. With FACTOR, that
// admits several times the error of a compiler that goes all the way.
static const double SYSTEMATIC_SHARE = 0.25;
// An interval is lopsided if it reaches this many times as far to one side of its value.
static const double LOPSIDED = 2;

enum { FIRST_CAPACITY = 1024 };

void sampling_begin_evaluation(Sampling *sampling, Keep keep) {
    sampling->keep = keep;
    sampling->next = 0;
    sampling->trace = 0;
}

void sampling_free(Sampling *sampling) {
    free(sampling->ranges);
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
    if (x.low == x.high || isnan(x.value) || sampling->keep == KEEP_VALUE)
        return x.value;
    if (sampling->keep == KEEP_RANDOM)
        return between(x.low, x.high, next_random(sampling));
    return towards(dtype, x.value, sampling->keep == KEEP_OUTWARD && x.value > 0 ? x.high : x.low);
}

static void note(Sampling *sampling, double sample) {
    if (sampling->next == sampling->capacity) {
        sampling->capacity = 2 * sampling->capacity + FIRST_CAPACITY;
        size_t size = (size_t)sampling->capacity * sizeof(Range);
        Range *grown = realloc(sampling->ranges, size);
        if (!grown)
            bug("out of memory (%zu bytes)", size);
        sampling->ranges = grown;
    }
    if (sampling->next == sampling->range_count)
        sampling->ranges[sampling->range_count++] = (Range){INFINITY, -INFINITY};
    Range *range = &sampling->ranges[sampling->next];
    // A NaN says nothing about how far a number may stray.
    if (isnan(sample))
        *range = (Range){-INFINITY, INFINITY};
    range->least = sample < range->least ? sample : range->least;
    range->most = sample > range->most ? sample : range->most;
}

static Real sampled(Sampling *sampling, DType dtype, Real x) {
    double sample = draw(sampling, dtype, x);
    if (sampling->keep != KEEP_VALUE)
        note(sampling, sample);
    if (isnan(sample))
        return real_is_nan(x) ? x : real_computed_nan();
    return (Real){sample, sample, sample, .loose_sign = x.loose_sign && sample == 0};
}

// Near a kink, as that of relu, the samples may all lie on the flat side, and say nothing of the
// other. The interval shows that by being lopsided.
static bool samples_tell(Real x, double error) {
    double below = x.value - x.low, above = x.high - x.value;
    return error > 0 && isfinite(error) && below <= LOPSIDED * above && above <= LOPSIDED * below;
}

static Real estimated(const Range *range, DType dtype, Real x) {
    double error = fmax(range->most - x.value, x.value - range->least);
    if (x.nan || !samples_tell(x, error))
        return x;
    double size = fmax(fabs(x.value), DTYPES[dtype].smallest_normal);
    double reach = FACTOR * error + ULPS * ldexp(size, 1 - DTYPES[dtype].precision);
    x.low = fmax(x.low, x.value - reach);
    x.high = fmin(x.high, x.value + reach);
    x.loose_sign &= real_contains(x, 0);
    return x;
}

Real sampling_keep(Sampling *sampling, DType dtype, int64_t at, Real x) {
    sampling->trace = (sampling->trace ^ (uint64_t)at) * 0x9e3779b97f4a7c15U + 1;
    if (sampling->keep != KEEP_ESTIMATE) {
        x = sampled(sampling, dtype, x);
    } else if (sampling->next < sampling->range_count && x.low < x.high) {
        x = estimated(&sampling->ranges[sampling->next], dtype, x);
        x.slack = slack_without_history(dtype, x);
    }
    sampling->next++;
    return x;
}
