// The spellings and helpers of c_dialect.h. In a helper's text, `$` stands for its qualifier.
#include "backends/compiler/c_dialect.h"

#include <math.h>
#include <string.h>

// A helper stands after those that it calls. c_math.c has the functions on floats.
enum {
    HELPER_NONE,
    HELPER_BITS,
    HELPER_SPECIAL,
    HELPER_FLOAT16,
    HELPER_BFLOAT16,
    HELPER_INT_ORDER,
    HELPER_INT_FLOOR_DIV,
    HELPER_INT_MOD,
    HELPER_INT_POW,
    HELPER_SHIFT,
    HELPER_COUNT,
};

static const struct {
    const char *text;
    int needs;
} HELPERS[HELPER_COUNT] = {
    [HELPER_BITS] = {"typedef union { unsigned u; float f; } Bits;\n"},
    [HELPER_SPECIAL] = {"$float special(unsigned top) { Bits x; x.u = top << 16; return x.f; }\n",
                        HELPER_BITS},
    [HELPER_FLOAT16] =
        {"$float from_f16(long h) {\n"
         "  Bits x; x.u = (h & 0x7fff) << 13;\n"
         "  if (x.u >= 0xf800000) x.u |= 0x7f800000; else x.f *= 0x1p112f;\n"
         "  x.u |= (h & 0x8000) << 16;\n"
         "  return x.f;\n"
         "}\n"
         "$long to_f16(float f) {\n"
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
        {"$float from_bf16(long h) { Bits x; x.u = (h & 0xffff) << 16; return x.f; }\n"
         "$long to_bf16(float f) {\n"
         "  Bits x; x.f = f;\n"
         "  if (f != f) return x.u >> 16 | (x.u & 0x7f0000 ? 0 : 0x40);\n"
         "  return (x.u + 0x7fff + (x.u >> 16 & 1)) >> 16;\n"
         "}\n",
         HELPER_BITS},
    [HELPER_INT_ORDER] = {"$long least_i(long a, long b) { return a < b ? a : b; }\n"
                          "$long greatest_i(long a, long b) { return a > b ? a : b; }\n"},
    [HELPER_INT_FLOOR_DIV] = {"$long floor_div_i(long a, long b) "
                              "{ return a / b - (a % b != 0 && (a ^ b) < 0); }\n"},
    [HELPER_INT_MOD] = {"$long modulo_i(long a, long b) {\n"
                        "  long rest = b == -1 ? 0 : a % b;\n"
                        "  return rest != 0 && (rest ^ b) < 0 ? rest + b : rest;\n"
                        "}\n"},
    [HELPER_INT_POW] = {"$long pow_i(long a, long n) {\n"
                        "  unsigned long result = 1, square = a;\n"
                        "  if (n < 0) return a != 1 && a != -1 ? 0 : n & 1 ? a : 1;\n"
                        "  for (; n; n >>= 1, square *= square) if (n & 1) result *= square;\n"
                        "  return result;\n"
                        "}\n"},
    [HELPER_SHIFT] = {"$long shift_left(unsigned long a, unsigned long n) "
                      "{ return n < 64 ? a << n : 0; }\n"
                      "$long shift_right(long a, unsigned long n) "
                      "{ return a >> (n < 64 ? n : 63); }\n"},
};

typedef struct {
    const char *pattern;
    int helper;
} Form;

static const struct {
    Form integer, real;
} FORMS[FUNCTION_COUNT] = {
    [FN_CONVERT] = {{"@0"}, {"@0"}},
    [FN_SELECT] = {{"(@0 ? @1 : @2)"}},
    [FN_ADD] = {{"(@0 + @1)"}, {"(@0 + @1)"}},
    [FN_SUB] = {{"(@0 - @1)"}, {"(@0 - @1)"}},
    [FN_MUL] = {{"(@0 * @1)"}, {"(@0 * @1)"}},
    [FN_DIV] = {.real = {"(@0 / @1)"}},
    [FN_TRUNC_DIV] = {{"(@0 / @1)"}, {"trunc@f(quotient@f(@0, @1))"}},
    [FN_FLOOR_DIV] = {{"floor_div_i(@0, @1)", HELPER_INT_FLOOR_DIV}, {"floor_div@f(@0, @1)"}},
    [FN_MOD] = {{"modulo_i(@0, @1)", HELPER_INT_MOD}, {"modulo@f(@0, @1)"}},
    [FN_POW] = {{"pow_i(@0, @1)", HELPER_INT_POW}, {"pow@f(@0, @1)"}},
    [FN_FMOD] = {.real = {"fmod@f(@0, @1)"}},
    [FN_ATAN2] = {.real = {"atan2@f(@0, @1)"}},
    [FN_MIN] = {{"least_i(@0, @1)", HELPER_INT_ORDER}, {"least@f(@0, @1)"}},
    [FN_MAX] = {{"greatest_i(@0, @1)", HELPER_INT_ORDER}, {"greatest@f(@0, @1)"}},
    [FN_COPYSIGN] = {.real = {"copysign@f(@0, @1)"}},
    [FN_AND] = {{"(@0 & @1)"}},
    [FN_OR] = {{"(@0 | @1)"}},
    [FN_XOR] = {{"(@0 ^ @1)"}},
    [FN_SHIFT_LEFT] = {{"shift_left(@0, @1)", HELPER_SHIFT}},
    [FN_SHIFT_RIGHT] = {{"shift_right(@0, @1)", HELPER_SHIFT}},
    [FN_EQ] = {{"(@0 == @1)"}, {"(@0 == @1)"}},
    [FN_NE] = {{"(@0 != @1)"}, {"(@0 != @1)"}},
    [FN_LT] = {{"(@0 < @1)"}, {"(@0 < @1)"}},
    [FN_LE] = {{"(@0 <= @1)"}, {"(@0 <= @1)"}},
    [FN_GT] = {{"(@0 > @1)"}, {"(@0 > @1)"}},
    [FN_GE] = {{"(@0 >= @1)"}, {"(@0 >= @1)"}},
    [FN_ABS] = {{"greatest_i(@0, 0UL - @0)", HELPER_INT_ORDER}, {"fabs@f(@0)"}},
    [FN_FLOOR] = {.real = {"floor@f(@0)"}},
    [FN_CEIL] = {.real = {"ceil@f(@0)"}},
    [FN_TRUNC] = {.real = {"trunc@f(@0)"}},
    [FN_ROUND] = {.real = {"rint@f(@0)"}},
#define LIBM(id, name, ...) [FN_##id] = {.real = {#name "@f(@0)"}},
#define WRITTEN(id, name, ...) [FN_##id] = {.real = {"own_" #name "@f(@0)"}},
#include "backends/compiler/functions.def"
    [FN_REM] = {{"(@0 % @1)"}},
    [FN_JOIN] = {{"(@0 * @1 + @2)"}},
    [FN_WRAP_UINT8] = {{"(@0 & 255L)"}},
    [FN_WRAP_INT8] = {{"(long)(signed char)@0"}},
    [FN_WRAP_INT16] = {{"(long)(short)@0"}},
    [FN_WRAP_INT32] = {{"(long)(int)@0"}},
    [FN_PACK_FLOAT16] = {.real = {"to_f16(@0)", HELPER_FLOAT16}},
    [FN_PACK_BFLOAT16] = {.real = {"to_bf16(@0)", HELPER_BFLOAT16}},
    [FN_UNPACK_FLOAT16] = {{"from_f16(@0)", HELPER_FLOAT16}},
    [FN_UNPACK_BFLOAT16] = {{"from_bf16(@0)", HELPER_BFLOAT16}},
};

static void use(Helpers *used, int helper) {
    used->bits |= 1U << helper | 1U << HELPERS[helper].needs;
}

const char *c_dialect_function(Function function, DType type, Helpers *used) {
    Form form = type == DTYPE_INT64 ? FORMS[function].integer : FORMS[function].real;
    use(used, form.helper);
    if (form.pattern && type != DTYPE_INT64)
        c_math_use(&used->math, form.pattern, type == DTYPE_FLOAT32);
    return form.pattern;
}

const char *c_dialect_wrapping(Function function) {
    static const char *const WRAPPING[FUNCTION_COUNT] = {[FN_ADD] = "(long)(0UL + @0 + @1)",
                                                         [FN_SUB] = "(long)(0UL + @0 - @1)",
                                                         [FN_MUL] = "(long)(1UL * @0 * @1)"};
    return WRAPPING[function];
}

void c_dialect_number(Text *text, DType type, double value, Helpers *used) {
    if (isfinite(value) && !(value == 0 && signbit(value))) {
        text_add_double(text, value);
        text_add(text, type == DTYPE_FLOAT32 ? "f" : "");
        return;
    }
    int top = (signbit(value) ? 0x8000 : 0) | (isnan(value) ? 0x7fc0 : isinf(value) ? 0x7f80 : 0);
    use(used, HELPER_SPECIAL);
    text_printf(text, "(%s)special(0x%x)", c_dialect_type(type), (unsigned)top);
}

void c_dialect_helpers(Text *text, const Helpers *used, const char *qualifier) {
    for (int helper = 0; helper < HELPER_COUNT; helper++) {
        const char *rest = HELPERS[helper].text;
        if (!rest || !(used->bits >> helper & 1))
            continue;
        for (const char *mark; (mark = strchr(rest, '$')); rest = mark + 1) {
            text_add_bytes(text, rest, (size_t)(mark - rest));
            text_add(text, qualifier);
        }
        text_add(text, rest);
    }
    c_math_define(text, &used->math, qualifier);
}

const char *c_dialect_type(DType dtype) {
    static const char *const TYPES[DTYPE_COUNT] = {
        [DTYPE_BOOL] = "unsigned char", [DTYPE_UINT8] = "unsigned char",
        [DTYPE_INT8] = "signed char",   [DTYPE_INT16] = "short",
        [DTYPE_INT32] = "int",          [DTYPE_INT64] = "long",
        [DTYPE_FLOAT16] = "short",      [DTYPE_BFLOAT16] = "short",
        [DTYPE_FLOAT32] = "float",      [DTYPE_FLOAT64] = "double",
    };
    return TYPES[dtype];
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
