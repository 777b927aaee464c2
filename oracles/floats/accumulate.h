// Sums and products whose terms may be combined in any order, in the dtype's own precision.
#ifndef EDGEWISE_ACCUMULATE_H
#define EDGEWISE_ACCUMULATE_H

#include "oracles/floats/interval.h"

// Zeroed, it is the empty sum.
typedef struct {
    double value, low, high;   // of the terms that may be finite
    double positive, negative; // no partial sum lies outside -negative to positive
    double grain;              // the largest power of two that divides every term; 0 at first
    double slack;              // the most that a term has brought along
    int64_t nonzero_terms;
    bool inexact_term, nan_term, maybe_nan_term, plus_infinity, minus_infinity, loose_zero;
    // For the usual error: the sum in float32, and the squares of the terms and the partial sums.
    float single;
    double squares, partial_squares;
} RealSum;

// Takes in a term's value, but not its interval.
static inline void real_sum_follow(RealSum *sum, double value) {
    sum->value += value;
    sum->single += (float)value;
    sum->squares += value * value;
    sum->partial_squares += value != 0 ? sum->value * sum->value : 0;
}

void real_sum_add(RealSum *sum, Real term);
Real real_sum_result(const RealSum *sum, DType dtype);

typedef struct {
    Real product;
    double growth, decay; // the products of the finite factors above 1, and below 1 but not 0
    double odd_part;      // of the factors' significands, multiplied
    int64_t factors;
    bool inexact_factor, has_zero, has_infinity;
} RealProduct;

RealProduct real_product_start(void);
void real_product_add(RealProduct *product, Real factor);
// real_anything where the order decides between overflow and a finite result.
Real real_product_result(const RealProduct *product, DType dtype);

#endif
