// Included before a program, this makes OpenCL's functions as wrong as its specification allows,
// less the one ULP that the device's own may be off. SIDE is 1 or -1. Results of 0 and 1 stay,
// since the specification lists some of them as exact.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define DEFINE_OFF(real, whole)                                                                    \
    __attribute__((overloadable)) static real off(real x, int ulps) {                              \
        real moved = as_##real(as_##whole(x) + SIDE * (ulps - 1));                                 \
        return isnormal(x) && isnormal(moved) && fabs(x) != 1 ? moved : x;                         \
    }
DEFINE_OFF(float, int)
DEFINE_OFF(double, long)

#define pow(x, y) off(pow(x, y), 16)
#define exp(x) off(exp(x), 3)
#define exp2(x) off(exp2(x), 3)
#define log(x) off(log(x), 3)
#define log2(x) off(log2(x), 3)
#define expm1(x) off(expm1(x), 3)
#define sin(x) off(sin(x), 4)
#define cos(x) off(cos(x), 4)
#define tan(x) off(tan(x), 5)
#define sinpi(x) off(sinpi(x), 4)
#define erf(x) off(erf(x), 16)
#define erfc(x) off(erfc(x), 16)
#define tgamma(x) off(tgamma(x), 16)
#define lgamma(x) off(lgamma(x), 100000)
