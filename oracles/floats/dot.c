#include "oracles/floats/dot.h"

#include <string.h>

// Within these, no product of two doubles overflows or underflows.
static const double SMALLEST = 0x1p-400, LARGEST = 0x1p400;
// The bits that are zero in a double of at most 12 significant ones.
static const uint64_t LOW_BITS = (UINT64_C(1) << 41) - 1;

static bool is_ordinary(double number) {
    return number == 0 || (fabs(number) > SMALLEST && fabs(number) < LARGEST);
}

VectorKind vector_kind(const Real *vector, int64_t count) {
    bool has_long = false, has_inexact = false;
    for (const Real *x = vector; x < vector + count; x++) {
        if (x->nan || !is_ordinary(x->low) || !is_ordinary(x->high))
            return VECTOR_UNUSUAL;
        uint64_t bits;
        memcpy(&bits, &x->low, sizeof bits);
        has_long |= (bits & LOW_BITS) != 0;
        has_inexact |= x->low != x->high;
    }
    return has_inexact ? VECTOR_INEXACT : has_long ? VECTOR_LONG : VECTOR_SHORT;
}

// Unlike fmin and fmax, these are single instructions.
static double lesser(double a, double b) {
    return a < b ? a : b;
}

static double greater(double a, double b) {
    return a > b ? a : b;
}

Real real_dot(DType dtype, const Real *a, const Real *b, int64_t count) {
    double normal = DTYPES[dtype].smallest_normal;
    // A product's own rounding is one more of the sum's.
    RealSum sum = {.nonzero_terms = 1, .inexact_term = true, .loose_zero = true};
    for (const Real *end = a + count; a < end; a++, b++) {
        double ll = a->low * b->low, lh = a->low * b->high, hl = a->high * b->low,
               hh = a->high * b->high;
        double low = lesser(lesser(ll, lh), lesser(hl, hh));
        double high = greater(greater(ll, lh), greater(hl, hh));
        double size = greater(high, -low);
        if (size < normal) {
            low = lesser(low, 0);
            high = greater(high, 0);
        }
        real_sum_follow(&sum, a->value * b->value);
        sum.low += low;
        sum.high += high;
        sum.positive += (high + fabs(high)) / 2;
        sum.negative += (fabs(low) - low) / 2;
        sum.nonzero_terms += size > 0;
    }
    return real_sum_result(&sum, dtype);
}
