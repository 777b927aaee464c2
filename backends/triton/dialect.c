#include "backends/triton/dialect.h"

#include <math.h>
#include <string.h>

enum {
    HELPER_NONE,
    HELPER_HIGHEST,
    HELPER_DIVIDE,
    HELPER_INT_FLOOR_DIV,
    HELPER_INT_MOD,
    HELPER_INT_POW,
    HELPER_MOD,
    HELPER_FLOOR_DIV,
    HELPER_BFLOAT16,
    HELPER_SHIFT,
    HELPER_HOST_SHIFT,
    HELPER_HOST_MATH,
    HELPER_HOST_POW,
    HELPER_HOST_BFLOAT16,
    HELPER_COUNT,
    HELPER_MISSING = HELPER_COUNT, // for a function that has no spelling
};

#define JIT "@triton.jit\n"

// Functions that Triton itself writes in Triton, such as tl.max, are avoided: they are either
// compiled or interpreted for a whole process, and a worker does both.
static const struct {
    const char *text;
    int needs;
} HELPERS[HELPER_COUNT] = {
    [HELPER_HIGHEST] = {JIT "def higher(a, b):\n"
                            "    return tl.maximum(a, b)\n"},
    // `/` on float32 is approximate.
    [HELPER_DIVIDE] = {JIT "def divide(a, b):\n"
                           "    if a.dtype == tl.float32:\n"
                           "        quotient = tl.div_rn(a, b)\n"
                           "    else:\n"
                           "        quotient = a / b\n"
                           "    return quotient\n"},
    [HELPER_INT_FLOOR_DIV] = {JIT
                              "def floor_div_i(a, b):\n"
                              "    return a // b - ((a % b != 0) & ((a ^ b) < 0)).to(tl.int64)\n"},
    [HELPER_INT_MOD] = {JIT
                        "def modulo_i(a, b):\n"
                        "    rest = a % tl.where(b == -1, 1, b)\n"
                        "    return tl.where((rest != 0) & ((rest ^ b) < 0), rest + b, rest)\n"},
    [HELPER_INT_POW] = {JIT "def pow_i(a, n):\n"
                            "    result = a * 0 + 1\n"
                            "    left = tl.where(n < 0, n & 1, n)\n"
                            "    square = a\n"
                            "    while tl.reduce(left, 0, higher) > 0:\n"
                            "        result = tl.where((left & 1) != 0, result * square, result)\n"
                            "        square = square * square\n"
                            "        left = left >> 1\n"
                            "    return tl.where((n < 0) & (a != 1) & (a != -1), 0, result)\n",
                        HELPER_HIGHEST},
    // `%` on floats is inexact on a GPU.
    [HELPER_MOD] = {JIT
                    "def modulo(a, b):\n"
                    "    rest = libdevice.fmod(a, b)\n"
                    "    return tl.where((rest != 0) & ((b < 0) != (rest < 0)), rest + b, rest)\n"},
    // Division by way of the exact remainder, as Python and PyTorch do it.
    [HELPER_FLOOR_DIV] = {JIT "def floor_div(a, b):\n"
                              "    plain = divide(a, b)\n"
                              "    rest = libdevice.fmod(a, b)\n"
                              "    q = divide(a - rest, b)\n"
                              "    q = tl.where((rest != 0) & ((b < 0) != (rest < 0)), q - 1, q)\n"
                              "    whole = tl.floor(q)\n"
                              "    whole = tl.where(q - whole > 0.5, whole + 1, whole)\n"
                              "    whole = tl.where(q == 0, libdevice.copysign(q, plain), whole)\n"
                              "    return tl.where(b == 0, plain, whole)\n",
                          HELPER_DIVIDE},
    // The interpreter's own conversion does not round to nearest.
    [HELPER_BFLOAT16] = {JIT "def to_bf16(x):\n"
                             "    u = x.to(tl.int32, bitcast=True).to(tl.int64)\n"
                             "    nan = u >> 16 | ((u & 0x7F0000) == 0).to(tl.int64) << 6\n"
                             "    rounded = (u + 0x7FFF + (u >> 16 & 1)) >> 16\n"
                             "    return tl.where(x != x, nan, rounded)\n"},
    [HELPER_SHIFT] = {JIT "def shift_left(a, n):\n"
                          "    return tl.where((n & -64) == 0, a << (n & 63), 0)\n\n\n" JIT
                          "def shift_right(a, n):\n"
                          "    return a >> tl.where((n & -64) == 0, n, 63)\n"},
    [HELPER_HOST_SHIFT] = {"def host_shift_left(a, n):\n"
                           "    return a << n if 0 <= n < 64 else np.int64(0)\n\n\n"
                           "def host_shift_right(a, n):\n"
                           "    return a >> (n if 0 <= n < 64 else np.int64(63))\n"},
    // NumPy lacks erf and its kin.
    [HELPER_HOST_MATH] = {"def host_math(name, x):\n"
                          "    if hasattr(np, name):\n"
                          "        return getattr(np, name)(x)\n"
                          "    import torch\n"
                          "    return getattr(torch, name)(torch.tensor(x)).numpy()[()]\n"},
    [HELPER_HOST_POW] = {"def host_pow_i(a, n):\n"
                         "    return np.power(a, n) if n >= 0 else np.power(a, n & 1) * "
                         "(a == 1 or a == -1)\n"},
    [HELPER_HOST_BFLOAT16] = {"def host_to_bf16(x):\n"
                              "    u = x.view(np.int32).astype(np.int64)\n"
                              "    if x != x:\n"
                              "        return u >> 16 | (0 if u & 0x7F0000 else 0x40)\n"
                              "    return (u + 0x7FFF + (u >> 16 & 1)) >> 16\n"},
};

typedef struct {
    const char *pattern;
    int helper;
} Form;

// `real` is left out where it is spelled as `integer` is.
typedef struct {
    Form integer, real;
} Forms;

static const Forms IN_KERNEL[FUNCTION_COUNT] = {
    [FN_ADD] = {{"@0 + #1"}},
    [FN_SUB] = {{"@0 - #1"}},
    [FN_MUL] = {{"@0 * #1"}},
    [FN_DIV] = {{"divide(@0, @1)", HELPER_DIVIDE}},
    [FN_TRUNC_DIV] = {{"@0 // #1"}, {"libdevice.trunc(divide(@0, @1))", HELPER_DIVIDE}},
    [FN_FLOOR_DIV] = {{"floor_div_i(@0, @1)", HELPER_INT_FLOOR_DIV},
                      {"floor_div(@0, @1)", HELPER_FLOOR_DIV}},
    [FN_MOD] = {{"modulo_i(@0, @1)", HELPER_INT_MOD}, {"modulo(@0, @1)", HELPER_MOD}},
    [FN_POW] = {{"pow_i(@0, @1)", HELPER_INT_POW}, {"libdevice.pow(@0, @1)"}},
    [FN_MIN] = {{"tl.minimum(@0, @1)"}, {"tl.minimum(@0, @1, tl.PropagateNan.ALL)"}},
    [FN_MAX] = {{"tl.maximum(@0, @1)"}, {"tl.maximum(@0, @1, tl.PropagateNan.ALL)"}},
    [FN_COPYSIGN] = {{"libdevice.copysign(@0, @1)"}},
    [FN_AND] = {{"@0 & #1"}},
    [FN_OR] = {{"@0 | #1"}},
    [FN_XOR] = {{"@0 ^ #1"}},
    [FN_EQ] = {{"@0 == #1"}},
    [FN_NE] = {{"@0 != #1"}},
    [FN_LT] = {{"@0 < #1"}},
    [FN_LE] = {{"@0 <= #1"}},
    [FN_GT] = {{"@0 > #1"}},
    [FN_GE] = {{"@0 >= #1"}},
    [FN_ABS] = {{"tl.abs(@0)"}},
    [FN_FLOOR] = {{"tl.floor(@0)"}},
    [FN_CEIL] = {{"tl.ceil(@0)"}},
    [FN_TRUNC] = {{"libdevice.trunc(@0)"}},
    [FN_ROUND] = {{"libdevice.rint(@0)"}},
    [FN_FMOD] = {{"libdevice.fmod(@0, @1)"}},
    [FN_ATAN2] = {{"libdevice.atan2(@0, @1)"}},
    [FN_SHIFT_LEFT] = {{"shift_left(@0, @1)", HELPER_SHIFT}},
    [FN_SHIFT_RIGHT] = {{"shift_right(@0, @1)", HELPER_SHIFT}},
#define MATH(id, name, triton, ...) [FN_##id] = {{triton}},
#include "backends/compiler/functions.def"
    [FN_REM] = {{"@0 % #1"}},
    [FN_JOIN] = {{"@0 * #1 + @2"}},
    [FN_WRAP_UINT8] = {{"@0 & 255"}},
    [FN_WRAP_INT8] = {{"@0.to(tl.int8).to(tl.int64)"}},
    [FN_WRAP_INT16] = {{"@0.to(tl.int16).to(tl.int64)"}},
    [FN_WRAP_INT32] = {{"@0.to(tl.int32).to(tl.int64)"}},
    [FN_PACK_FLOAT16] = {{"@0.to(tl.float16).to(tl.int16, bitcast=True).to(tl.int64)"}},
    [FN_PACK_BFLOAT16] = {{"to_bf16(@0)", HELPER_BFLOAT16}},
    [FN_UNPACK_FLOAT16] = {{"@0.to(tl.int16).to(tl.float16, bitcast=True).to(tl.float32)"}},
    [FN_UNPACK_BFLOAT16] = {{"(@0 << 16).to(tl.int32).to(tl.float32, bitcast=True)"}},
};

static const Forms ON_HOST[FUNCTION_COUNT] = {
    [FN_ADD] = {{"@0 + @1"}},
    [FN_SUB] = {{"@0 - @1"}},
    [FN_MUL] = {{"@0 * @1"}},
    [FN_DIV] = {{"@0 / @1"}},
    [FN_TRUNC_DIV] = {{"(@0 - np.fmod(@0, @1)) // @1"}, {"np.trunc(@0 / @1)"}},
    [FN_FLOOR_DIV] = {{"@0 // @1"}},
    [FN_MOD] = {{"@0 % @1"}},
    [FN_POW] = {{"host_pow_i(@0, @1)", HELPER_HOST_POW}, {"np.power(@0, @1)"}},
    [FN_MIN] = {{"np.minimum(@0, @1)"}},
    [FN_MAX] = {{"np.maximum(@0, @1)"}},
    [FN_COPYSIGN] = {{"np.copysign(@0, @1)"}},
    [FN_AND] = {{"@0 & @1"}},
    [FN_OR] = {{"@0 | @1"}},
    [FN_XOR] = {{"@0 ^ @1"}},
    [FN_EQ] = {{"np.int64(@0 == @1)"}},
    [FN_NE] = {{"np.int64(@0 != @1)"}},
    [FN_LT] = {{"np.int64(@0 < @1)"}},
    [FN_LE] = {{"np.int64(@0 <= @1)"}},
    [FN_GT] = {{"np.int64(@0 > @1)"}},
    [FN_GE] = {{"np.int64(@0 >= @1)"}},
    [FN_ABS] = {{"np.abs(@0)"}},
    [FN_FLOOR] = {{"np.floor(@0)"}},
    [FN_CEIL] = {{"np.ceil(@0)"}},
    [FN_TRUNC] = {{"np.trunc(@0)"}},
    [FN_ROUND] = {{"np.rint(@0)"}},
    [FN_FMOD] = {{"np.fmod(@0, @1)"}},
    [FN_ATAN2] = {{"np.arctan2(@0, @1)"}},
    [FN_SHIFT_LEFT] = {{"host_shift_left(@0, @1)", HELPER_HOST_SHIFT}},
    [FN_SHIFT_RIGHT] = {{"host_shift_right(@0, @1)", HELPER_HOST_SHIFT}},
#define MATH(id, name, ...) [FN_##id] = {{"host_math('" #name "', @0)", HELPER_HOST_MATH}},
#include "backends/compiler/functions.def"
    [FN_REM] = {{"np.fmod(@0, @1)"}},
    [FN_JOIN] = {{"@0 * @1 + @2"}},
    [FN_WRAP_UINT8] = {{"@0 & np.int64(255)"}},
    [FN_WRAP_INT8] = {{"@0.astype(np.int8).astype(np.int64)"}},
    [FN_WRAP_INT16] = {{"@0.astype(np.int16).astype(np.int64)"}},
    [FN_WRAP_INT32] = {{"@0.astype(np.int32).astype(np.int64)"}},
    [FN_PACK_FLOAT16] = {{"@0.astype(np.float16).view(np.int16).astype(np.int64)"}},
    [FN_PACK_BFLOAT16] = {{"host_to_bf16(@0)", HELPER_HOST_BFLOAT16}},
    [FN_UNPACK_FLOAT16] = {{"@0.astype(np.int16).view(np.float16).astype(np.float32)"}},
    [FN_UNPACK_BFLOAT16] = {{"(@0 << 16).astype(np.int32).view(np.float32)"}},
};

static const char *use(Form form, TritonHelpers *used) {
    *used |= 1U << form.helper | 1U << HELPERS[form.helper].needs;
    return form.pattern;
}

static const char *spell(const Forms *table, const Term *application, TritonHelpers *used) {
    const Forms *forms = &table[application->function];
    bool is_real = application->args[0]->type != DTYPE_INT64 && forms->real.pattern;
    if (!forms->integer.pattern) {
        *used |= 1U << HELPER_MISSING;
        return "@0";
    }
    return use(is_real ? forms->real : forms->integer, used);
}

const char *triton_in_kernel(const Term *application, TritonHelpers *used) {
    if (application->function == FN_SQRT && application->type == DTYPE_FLOAT32)
        return "tl.sqrt_rn(@0)"; // tl.sqrt is approximate there
    return spell(IN_KERNEL, application, used);
}

const char *triton_on_host(const Term *application, TritonHelpers *used) {
    return spell(ON_HOST, application, used);
}

const char *triton_highest(TritonHelpers *used) {
    return use((Form){"tl.reduce(@0, 0, higher)", HELPER_HIGHEST}, used);
}

bool triton_lacks_function(TritonHelpers used) {
    return used >> HELPER_MISSING & 1;
}

void triton_define_helpers(Text *text, TritonHelpers used) {
    for (int helper = HELPER_NONE + 1; helper < HELPER_COUNT; helper++)
        if (used >> helper & 1)
            text_printf(text, "\n\n%s", HELPERS[helper].text);
}

const char *triton_fill(Arena *arena, const char *pattern, const char *const *arguments,
                        const char *bare) {
    Text text = {arena};
    for (const char *mark; (mark = strpbrk(pattern, "@#")); pattern = mark + 2) {
        text_add_bytes(&text, pattern, (size_t)(mark - pattern));
        text_add(&text, *mark == '#' && bare ? bare : arguments[mark[1] - '0']);
    }
    text_add(&text, pattern);
    return text_string(&text);
}

int64_t triton_bits(const Term *constant) {
    int64_t bits;
    memcpy(&bits, &constant->real, sizeof bits);
    return bits;
}

bool triton_has_literal(const Term *constant) {
    return constant->type == DTYPE_INT64 ||
           (isfinite(constant->real) && !(constant->real == 0 && signbit(constant->real)));
}

const char *triton_literal(Arena *arena, const Term *constant) {
    Text text = {arena};
    if (constant->type == DTYPE_INT64)
        text_add_int(&text, constant->integer);
    else
        text_add_double(&text, constant->real);
    return text_string(&text);
}
