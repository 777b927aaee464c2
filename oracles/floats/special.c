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

// It steps up to where the asymptotic series has all the digits of a double.
double digamma(double x) {
    if (x < 0)
        return x == floor(x) ? NAN : digamma(1 - x) - M_PI / tan(M_PI * (x - rint(x)));
    long double y = x, steps = 0;
    for (int i = 0; i < 16; i++)
        steps += 1 / (i ? y + i : y); // -0.0 + 0 would lose its sign
    y += 16;
    long double z = 1 / (y * y);
    return (
        double)(logl(y) - 0.5L / y - steps -
                z * (1.0L / 12 - z * (1.0L / 120 - z * (1.0L / 252 - z * (1.0L / 240 - z / 132)))));
}
