#include "backends/opencl/dialect.h"

// An error that OpenCL allows could carry a result out of its function's range.
#define WITHIN(name, low, high)                                                                    \
    "  @T r = " #name "(x);\n  return r < " #low " ? " #low " : r > " #high " ? " #high " : r;\n"

// Each keeps within our bound on any device that keeps within OpenCL's: docs/gpu.md.
static const MathReplacement REPLACEMENTS[] = {
    // pow may be off by 16 ULP, which we allow only far from 1. exp2 and log2 may be off by 3.
    {"pow", "  @T power = pow(x, y), binades = y * log2(fabs(x));\n"
            "  if (isnan(power) || !(fabs(binades) < 3)) return power;\n"
            "  return copysign(exp2(binades), power);\n"},
    // lgamma has no limit at all. Where tgamma could overflow, this is Stirling's series.
    {"lgamma",
     "  @T a = fabs(x), z = 1 / (a * a);\n"
     "  if (isinf(x) || (x <= 0 && x == floor(x))) return INFINITY;\n"
     "  if (a < 0x1p-60f) return -log(a);\n"
     "  if (a < 30) return log(fabs(tgamma(x)));\n"
     "  @T series = (1 - z * (14 - z * (4 - z * 3)) / 420) / 12 / a;\n"
     "  @T of_size = (a - 0.5f) * (log(a) - 1) + ((@T)0.41893853320467274 + series);\n"
     "  return x > 0 ? of_size : log((@T)3.141592653589793 / fabs(x * sinpi(x))) - of_size;\n"},
    // Not every device can be asked to round a division of float32 correctly.
    {"quotient", "  @T q = x / y, better = q + fma(-q, y, x) / y;\n"
                 "  return sizeof q == 4 && q != 0 && isfinite(better) ? better : q;\n"},
    {"sin", WITHIN(sin, -1, 1)},
    {"cos", WITHIN(cos, -1, 1)},
    {"erf", WITHIN(erf, -1, 1)},
    {"erfc", WITHIN(erfc, 0, 2)},
    {"expm1", WITHIN(expm1, -1, INFINITY)},
    {NULL},
};

const DeviceDialect OPENCL_DIALECT = {
    .opening = "",
    .closing = "",
    .float64 = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n",
    .wide_atomics = "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n",
    .overloads_math = true,
    .replacements = REPLACEMENTS,
    .helper = "static ",
    .kernel = "__kernel ",
    .global = "__global ",
    .thread = "get_global_id(0)",
    .atomics = {{"unsigned", "atomic_cmpxchg"}, {"unsigned long", "atom_cmpxchg"}},
    .wide_add = "atom_add",
};
