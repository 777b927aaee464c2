#include "oracles/floats/special.h"

#include <math.h>

double sigmoid(double x) {
    return x < 0 ? exp(x) / (1 + exp(x)) : 1 / (1 + exp(-x));
}

double inverse_sqrt(double x) {
    return 1 / sqrt(x);
}

// Winitzki's approximation has three digits, and each step of Halley's method triples them.
double inverse_erf(double x) {
    double size = fabs(x);
    if (!(size < 1))
        return size == 1 ? x * INFINITY : NAN;
    double tail = -log((1 - size) * (1 + size)), middle = M_2_PI / 0.147 - tail / 2;
    double y =
        size < 0.01 ? size / M_2_SQRTPI : sqrt(sqrt(middle * middle + tail / 0.147) - middle);
    for (int step = 0; step < 3; step++) {
        double excess = size < 0.5 ? erf(y) - size : (1 - size) - erfc(y);
        y -= excess / (M_2_SQRTPI * exp(-y * y) + y * excess);
    }
    return copysign(y, x);
}
