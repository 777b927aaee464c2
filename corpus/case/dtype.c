#include "corpus/case/dtype.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <strings.h>

const DTypeInfo DTYPES[DTYPE_COUNT] = {
    [DTYPE_BOOL] = {"bool", NULL, 1, 0, 1},
    [DTYPE_UINT8] = {"uint8", NULL, 1, 0, UINT8_MAX},
    [DTYPE_INT8] = {"int8", NULL, 1, INT8_MIN, INT8_MAX},
    [DTYPE_INT16] = {"int16", "short", 2, INT16_MIN, INT16_MAX},
    [DTYPE_INT32] = {"int32", "int", 4, INT32_MIN, INT32_MAX},
    [DTYPE_INT64] = {"int64", "long", 8, INT64_MIN, INT64_MAX},
    [DTYPE_FLOAT16] = {"float16", "half", 2, 0, 0, 11, 0x1p-14, 65504.0},
    [DTYPE_BFLOAT16] = {"bfloat16", NULL, 2, 0, 0, 8, FLT_MIN, 0x1.fep127},
    [DTYPE_FLOAT32] = {"float32", "float", 4, 0, 0, FLT_MANT_DIG, FLT_MIN, FLT_MAX},
    [DTYPE_FLOAT64] = {"float64", "double", 8, 0, 0, DBL_MANT_DIG, DBL_MIN, DBL_MAX},
};

static bool spells(const char *name, size_t length, const char *word) {
    return word && strlen(word) == length && strncasecmp(name, word, length) == 0;
}

bool dtype_parse(const char *name, size_t length, DType *dtype) {
    size_t prefix = strlen("torch.");
    if (length > prefix && spells(name, prefix, "torch.")) {
        name += prefix;
        length -= prefix;
    }
    for (int i = 0; i < DTYPE_COUNT; i++) {
        if (spells(name, length, DTYPES[i].name) || spells(name, length, DTYPES[i].alias)) {
            *dtype = (DType)i;
            return true;
        }
    }
    return false;
}

double dtype_round(DType dtype, double value) {
    if (dtype == DTYPE_FLOAT64 || value == 0 || !isfinite(value))
        return value;
    if (dtype == DTYPE_FLOAT32)
        return (float)value;
    const DTypeInfo *info = &DTYPES[dtype];
    double size = fabs(value);
    if (size > 2 * info->largest)
        return copysign(INFINITY, value);
    // Adding a power of two whose last place is the dtype's spacing rounds to that spacing.
    union {
        double value;
        uint64_t bits;
    } power = {size < info->smallest_normal ? info->smallest_normal : size};
    power.bits = ((power.bits >> 52) + 53 - (uint64_t)info->precision) << 52;
    double rounded = size + power.value - power.value;
    return copysign(rounded > info->largest ? INFINITY : rounded, value);
}

typedef union {
    float value;
    uint32_t bits;
} Single;

static double float16_value(uint16_t bits) {
    int exponent = bits >> 10 & 0x1f, fraction = bits & 0x3ff;
    double magnitude = exponent == 0x1f ? (fraction ? NAN : INFINITY)
                       : exponent == 0  ? fraction * 0x1p-24
                                        : (fraction + 0x400) * 0x1p-25 * (1 << exponent);
    return bits & 0x8000 ? -magnitude : magnitude;
}

static uint16_t float16_bits(double rounded) {
    double magnitude = fabs(rounded);
    uint32_t rebased = (Single){(float)magnitude}.bits - ((127 - 15) << 23);
    uint32_t bits = isnan(rounded)        ? 0x7e00
                    : isinf(rounded)      ? 0x7c00
                    : magnitude < 0x1p-14 ? (uint32_t)(magnitude * 0x1p24)
                                          : rebased >> 13;
    return (uint16_t)(signbit(rounded) ? bits | 0x8000 : bits);
}

int64_t dtype_load_int(DType dtype, const void *data, int64_t at) {
    switch (dtype) {
    case DTYPE_INT8:
        return ((const int8_t *)data)[at];
    case DTYPE_INT16:
        return ((const int16_t *)data)[at];
    case DTYPE_INT32:
        return ((const int32_t *)data)[at];
    case DTYPE_INT64:
        return ((const int64_t *)data)[at];
    default:
        return ((const uint8_t *)data)[at];
    }
}

double dtype_load_float(DType dtype, const void *data, int64_t at) {
    switch (dtype) {
    case DTYPE_FLOAT16:
        return float16_value(((const uint16_t *)data)[at]);
    case DTYPE_BFLOAT16:
        return (Single){.bits = (uint32_t)((const uint16_t *)data)[at] << 16}.value;
    case DTYPE_FLOAT32:
        return ((const float *)data)[at];
    default:
        return ((const double *)data)[at];
    }
}

void dtype_store_int(DType dtype, void *data, int64_t at, int64_t value) {
    switch (dtype_size(dtype)) {
    case 1:
        ((uint8_t *)data)[at] = (uint8_t)value;
        break;
    case 2:
        ((uint16_t *)data)[at] = (uint16_t)value;
        break;
    case 4:
        ((uint32_t *)data)[at] = (uint32_t)value;
        break;
    default:
        ((int64_t *)data)[at] = value;
    }
}

void dtype_store_float(DType dtype, void *data, int64_t at, double value) {
    double rounded = dtype_round(dtype, value);
    switch (dtype) {
    case DTYPE_FLOAT16:
        ((uint16_t *)data)[at] = float16_bits(rounded);
        break;
    case DTYPE_BFLOAT16:
        ((uint16_t *)data)[at] = (uint16_t)((Single){(float)rounded}.bits >> 16);
        break;
    case DTYPE_FLOAT32:
        ((float *)data)[at] = (float)rounded;
        break;
    default:
        ((double *)data)[at] = rounded;
    }
}
