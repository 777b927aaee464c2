// The functions on single numbers that graph nodes and terms apply.
#ifndef EDGEWISE_FUNCTION_H
#define EDGEWISE_FUNCTION_H

#include <stdbool.h>

typedef enum {
    FN_CONVERT,
    FN_SELECT, // condition, then, else; only the chosen one is evaluated
    FN_ADD,
    FN_SUB,
    FN_MUL,
    FN_DIV, // floats only
    FN_TRUNC_DIV,
    FN_FLOOR_DIV,
    FN_MOD,  // takes the divisor's sign
    FN_FMOD, // takes the dividend's sign; as a term, floats only
    FN_POW,
    FN_ATAN2,
    FN_MIN, // these two keep NaN
    FN_MAX,
    FN_COPYSIGN,
    FN_AND,
    FN_OR,
    FN_XOR,
    FN_SHIFT_LEFT, // these two shift all bits out for a count outside 0 to 63
    FN_SHIFT_RIGHT,
    FN_EQ,
    FN_NE,
    FN_LT,
    FN_LE,
    FN_GT,
    FN_GE,
    FN_ABS,
    FN_FLOOR,
    FN_CEIL,
    FN_TRUNC,
    FN_ROUND, // ties to even
#define MATH(id, ...) FN_##id,
#include "backends/compiler/functions.def"

    // Only in the graph: as terms they are spelled with the functions above.
    FN_NEG,
    FN_INVERT,
    FN_SIGN,
    FN_SIGMOID,
    FN_LOGICAL_AND,
    FN_LOGICAL_OR,
    FN_LOGICAL_XOR,

    // Only in terms.
    FN_REM,  // of non-negative integers
    FN_JOIN, // row, width, column: row * width + column, where the column lies within the width
    FN_WRAP_UINT8,
    FN_WRAP_INT8,
    FN_WRAP_INT16,
    FN_WRAP_INT32,
    FN_PACK_FLOAT16, // a float32 to the bits of the nearest half
    FN_PACK_BFLOAT16,
    FN_UNPACK_FLOAT16,
    FN_UNPACK_BFLOAT16,
} Function;

enum { FUNCTION_COUNT = FN_UNPACK_BFLOAT16 + 1 };

extern const char *const FUNCTION_NAMES[FUNCTION_COUNT];

static inline bool function_compares(Function function) {
    return FN_EQ <= function && function <= FN_GE;
}

static inline bool function_is_logical(Function function) {
    return FN_LOGICAL_AND <= function && function <= FN_LOGICAL_XOR;
}

#endif
