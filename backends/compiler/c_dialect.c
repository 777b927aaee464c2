// How C spells the functions of terms. The text needs no header and no half-float type; `long` has
// 64 bits, and signed arithmetic must wrap.
#include "backends/compiler/c_dialect.h"

#include <math.h>

// A helper stands after those that it calls.
enum {
    HELPER_NONE,
    HELPER_ROUNDING,
    HELPER_FUNCTIONS,
    HELPER_SPECIAL,
    HELPER_BITS,
    HELPER_FLOAT16,
    HELPER_BFLOAT16,
    HELPER_INT_ORDER,
    HELPER_INT_FLOOR_DIV,
    HELPER_INT_MOD,
    HELPER_INT_POW,
    HELPER_FLOAT_ORDER,
    HELPER_FLOAT_MOD,
    HELPER_FLOAT32_FLOOR_DIV,
    HELPER_FLOAT64_FLOOR_DIV,
    HELPER_COUNT,
};

// Division by way of the exact remainder, as Python and PyTorch do it.
#define FLOOR_DIV_OF(type, name)                                                                   \
    "static " type " " name "(" type " a, " type " b) {\n"                                         \
    "  if (b == 0) return a / b;\n"                                                                \
    "  " type " rest = fmod(a, b), q = (a - rest) / b;\n"                                          \
    "  if (rest != 0 && (b < 0) != (rest < 0)) q -= 1;\n"                                          \
    "  if (q == 0) return copysign(0, a / b);\n"                                                   \
    "  " type " whole = floor(q);\n"                                                               \
    "  return q - whole > 0.5 ? whole + 1 : whole;\n"                                              \
    "}\n"

static const struct {
    const char *text;
    int needs;
} HELPERS[HELPER_COUNT] = {
    [HELPER_NONE] = {"typedef union { void *p; unsigned char *u8; signed char *i8; short *i16; "
                     "int *i32; long *i64; float *f32; double *f64; } Buffer;\n"
                     "typedef union { long i64; float f32; double f64; } Scalar;\n"
                     "void allocate(void *host, int buffer, long count), "
                     "embed(void *host, int buffer, const char *bytes), "
                     "release(void *host, int buffer);\n"},
    [HELPER_ROUNDING] = {"double fabs(double), floor(double), ceil(double), trunc(double), "
                         "rint(double), fmod(double, double), copysign(double, double);\n"},
    [HELPER_FUNCTIONS] = {"double sqrt(double), exp(double), log(double), tanh(double), "
                          "pow(double, double);\n"},
    [HELPER_SPECIAL] = {"static double special(long top) "
                        "{ Scalar x; x.i64 = top << 48; return x.f64; }\n"},
    [HELPER_BITS] = {"typedef union { unsigned u; float f; } Bits;\n"},
    [HELPER_FLOAT16] =
        {"static float from_f16(long h) {\n"
         "  Bits x; x.u = (h & 0x7fff) << 13;\n"
         "  if (x.u >= 0xf800000) x.u |= 0x7f800000; else x.f *= 0x1p112f;\n"
         "  x.u |= (h & 0x8000) << 16;\n"
         "  return x.f;\n"
         "}\n"
         "static long to_f16(float f) {\n"
         "  Bits x; x.f = f;\n"
         "  unsigned sign = x.u >> 16 & 0x8000, u = x.u &= 0x7fffffff;\n"
         "  if (u > 0x7f800000) return sign | 0x7c00 | (u & 0x7fe000 ? u >> 13 & 0x3ff : 0x200);\n"
         "  if (u >= 0x477ff000) return sign | 0x7c00;\n"
         "  if (u >= 0x38800000) return sign | (u - 0x38000000 + 0xfff + (u >> 13 & 1)) >> 13;\n"
         "  x.f += 0.5f;\n"
         "  return sign | (x.u - 0x3f000000);\n"
         "}\n",
         HELPER_BITS},
    [HELPER_BFLOAT16] =
        {"static float from_bf16(long h) { Bits x; x.u = (h & 0xffff) << 16; return x.f; }\n"
         "static long to_bf16(float f) {\n"
         "  Bits x; x.f = f;\n"
         "  if (f != f) return x.u >> 16 | (x.u & 0x7f0000 ? 0 : 0x40);\n"
         "  return (x.u + 0x7fff + (x.u >> 16 & 1)) >> 16;\n"
         "}\n",
         HELPER_BITS},
    [HELPER_INT_ORDER] = {"static long min(long a, long b) { return a < b ? a : b; }\n"
                          "static long max(long a, long b) { return a > b ? a : b; }\n"},
    [HELPER_INT_FLOOR_DIV] = {"static long floor_div(long a, long b) "
                              "{ return a / b - (a % b != 0 && (a ^ b) < 0); }\n"},
    [HELPER_INT_MOD] = {"static long mod(long a, long b) {\n"
                        "  long rest = b == -1 ? 0 : a % b;\n"
                        "  return rest != 0 && (rest ^ b) < 0 ? rest + b : rest;\n"
                        "}\n"},
    [HELPER_INT_POW] = {"static long power(long a, long n) {\n"
                        "  long result = 1;\n"
                        "  if (n < 0) return a != 1 && a != -1 ? 0 : n & 1 ? a : 1;\n"
                        "  for (; n; n >>= 1, a *= a) if (n & 1) result *= a;\n"
                        "  return result;\n"
                        "}\n"},
    [HELPER_FLOAT_ORDER] =
        {"static double min_f(double a, double b) { if (b < a || b != b) a = b; return a; }\n"
         "static double max_f(double a, double b) { if (b > a || b != b) a = b; return a; }\n"},
    [HELPER_FLOAT_MOD] = {"static double mod_f(double a, double b) {\n"
                          "  double rest = fmod(a, b);\n"
                          "  return rest != 0 && (b < 0) != (rest < 0) ? rest + b : rest;\n"
                          "}\n",
                          HELPER_ROUNDING},
    [HELPER_FLOAT32_FLOOR_DIV] = {FLOOR_DIV_OF("float", "floor_div_f32"), HELPER_ROUNDING},
    [HELPER_FLOAT64_FLOOR_DIV] = {FLOOR_DIV_OF("double", "floor_div_f64"), HELPER_ROUNDING},
};

typedef struct {
    const char *pattern;
    int helper;
} Form;

// For integers, for floats, and for float32 where that differs. A library function works in
// double, and the printer rounds its result.
static const struct {
    Form integer, real, single;
} FORMS[FUNCTION_COUNT] = {
    [FN_CONVERT] = {{"@0"}, {"@0"}},
    [FN_SELECT] = {{"(@0 ? @1 : @2)"}},
    [FN_ADD] = {{"(@0 + @1)"}, {"(@0 + @1)"}},
    [FN_SUB] = {{"(@0 - @1)"}, {"(@0 - @1)"}},
    [FN_MUL] = {{"(@0 * @1)"}, {"(@0 * @1)"}},
    [FN_DIV] = {.real = {"(@0 / @1)"}},
    [FN_TRUNC_DIV] = {{"(@0 / @1)"}, {"trunc(@0 / @1)", HELPER_ROUNDING}},
    [FN_FLOOR_DIV] = {{"floor_div(@0, @1)", HELPER_INT_FLOOR_DIV},
                      {"floor_div_f64(@0, @1)", HELPER_FLOAT64_FLOOR_DIV},
                      {"floor_div_f32(@0, @1)", HELPER_FLOAT32_FLOOR_DIV}},
    [FN_MOD] = {{"mod(@0, @1)", HELPER_INT_MOD}, {"mod_f(@0, @1)", HELPER_FLOAT_MOD}},
    [FN_POW] = {{"power(@0, @1)", HELPER_INT_POW}, {"pow(@0, @1)", HELPER_FUNCTIONS}},
    [FN_MIN] = {{"min(@0, @1)", HELPER_INT_ORDER}, {"min_f(@0, @1)", HELPER_FLOAT_ORDER}},
    [FN_MAX] = {{"max(@0, @1)", HELPER_INT_ORDER}, {"max_f(@0, @1)", HELPER_FLOAT_ORDER}},
    [FN_COPYSIGN] = {.real = {"copysign(@0, @1)", HELPER_ROUNDING}},
    [FN_AND] = {{"(@0 & @1)"}},
    [FN_OR] = {{"(@0 | @1)"}},
    [FN_XOR] = {{"(@0 ^ @1)"}},
    [FN_EQ] = {{"(@0 == @1)"}, {"(@0 == @1)"}},
    [FN_NE] = {{"(@0 != @1)"}, {"(@0 != @1)"}},
    [FN_LT] = {{"(@0 < @1)"}, {"(@0 < @1)"}},
    [FN_LE] = {{"(@0 <= @1)"}, {"(@0 <= @1)"}},
    [FN_GT] = {{"(@0 > @1)"}, {"(@0 > @1)"}},
    [FN_GE] = {{"(@0 >= @1)"}, {"(@0 >= @1)"}},
    [FN_ABS] = {{"max(@0, 0 - @0)", HELPER_INT_ORDER}, {"fabs(@0)", HELPER_ROUNDING}},
    [FN_FLOOR] = {.real = {"floor(@0)", HELPER_ROUNDING}},
    [FN_CEIL] = {.real = {"ceil(@0)", HELPER_ROUNDING}},
    [FN_TRUNC] = {.real = {"trunc(@0)", HELPER_ROUNDING}},
    [FN_ROUND] = {.real = {"rint(@0)", HELPER_ROUNDING}},
    [FN_SQRT] = {.real = {"sqrt(@0)", HELPER_FUNCTIONS}},
    [FN_EXP] = {.real = {"exp(@0)", HELPER_FUNCTIONS}},
    [FN_LOG] = {.real = {"log(@0)", HELPER_FUNCTIONS}},
    [FN_TANH] = {.real = {"tanh(@0)", HELPER_FUNCTIONS}},
    [FN_REM] = {{"(@0 % @1)"}},
    [FN_WRAP_UINT8] = {{"(@0 & 255L)"}},
    [FN_WRAP_INT8] = {{"(long)(signed char)@0"}},
    [FN_WRAP_INT16] = {{"(long)(short)@0"}},
    [FN_WRAP_INT32] = {{"(long)(int)@0"}},
    [FN_PACK_FLOAT16] = {.single = {"to_f16(@0)", HELPER_FLOAT16}},
    [FN_PACK_BFLOAT16] = {.single = {"to_bf16(@0)", HELPER_BFLOAT16}},
    [FN_UNPACK_FLOAT16] = {{"from_f16(@0)", HELPER_FLOAT16}},
    [FN_UNPACK_BFLOAT16] = {{"from_bf16(@0)", HELPER_BFLOAT16}},
};

static void use(Helpers *used, int helper) {
    *used |= 1U << helper | 1U << HELPERS[helper].needs;
}

const char *c_dialect_function(Function function, DType type, Helpers *used) {
    Form form = type == DTYPE_INT64 ? FORMS[function].integer : FORMS[function].real;
    if (type == DTYPE_FLOAT32 && FORMS[function].single.pattern)
        form = FORMS[function].single;
    use(used, form.helper);
    return form.pattern;
}

void c_dialect_number(Text *text, DType type, double value, Helpers *used) {
    if (isfinite(value) && !(value == 0 && signbit(value))) {
        text_add_double(text, value);
        text_add(text, type == DTYPE_FLOAT32 ? "f" : "");
        return;
    }
    int top = (signbit(value) ? 0x8000 : 0) | (isnan(value) ? 0x7ff8 : isinf(value) ? 0x7ff0 : 0);
    use(used, HELPER_SPECIAL);
    text_printf(text, "(%s)special(0x%x)", c_dialect_type(type), (unsigned)top);
}

void c_dialect_prelude(Text *text, Helpers used) {
    use(&used, HELPER_NONE);
    for (int helper = 0; helper < HELPER_COUNT; helper++)
        if (used >> helper & 1)
            text_add(text, HELPERS[helper].text);
}

const char *c_dialect_type(DType type) {
    return type == DTYPE_INT64 ? "long" : type == DTYPE_FLOAT32 ? "float" : "double";
}

const char *c_dialect_member(DType dtype) {
    static const char *const MEMBERS[DTYPE_COUNT] = {
        [DTYPE_BOOL] = "u8",     [DTYPE_UINT8] = "u8",     [DTYPE_INT8] = "i8",
        [DTYPE_INT16] = "i16",   [DTYPE_INT32] = "i32",    [DTYPE_INT64] = "i64",
        [DTYPE_FLOAT16] = "i16", [DTYPE_BFLOAT16] = "i16", [DTYPE_FLOAT32] = "f32",
        [DTYPE_FLOAT64] = "f64",
    };
    return MEMBERS[dtype];
}
