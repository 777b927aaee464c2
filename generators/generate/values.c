#include "generators/generate/values.h"

#include <math.h>

DType draw_any_dtype(Builder *builder, DTypeSet dtypes) {
    int weights[DTYPE_COUNT];
    for (DType dtype = 0; dtype < (DType)DTYPE_COUNT; dtype++)
        weights[dtype] = dtypes & dtype_bit(dtype) && builder_allows_dtype(builder, dtype)
                             ? 1 + builder->swarm.dtype_weights[dtype]
                             : 0;
    int dtype = random_weighted(builder->random, weights, DTYPE_COUNT);
    builder_require(builder, dtype >= 0);
    return (DType)dtype;
}

DType draw_dtype(Builder *builder, DTypeSet dtypes) {
    int weights[DTYPE_COUNT];
    for (DType dtype = 0; dtype < (DType)DTYPE_COUNT; dtype++)
        weights[dtype] = dtypes & dtype_bit(dtype) ? builder->swarm.dtype_weights[dtype] : 0;
    int dtype = random_weighted(builder->random, weights, DTYPE_COUNT);
    return dtype >= 0 ? (DType)dtype : draw_any_dtype(builder, dtypes);
}

// The ends of this dtype, and the first values that a narrower one cannot hold.
static int64_t draw_special_integer(Builder *builder, DType dtype) {
    const DTypeInfo *info = &DTYPES[dtype];
    int64_t value =
        ONE_OF(builder, int64_t, 127, 128, 255, 256, 256, -129, -256, 2049, 32768, 65536,
               (1 << 24) + 1, INT64_C(1) << 31, INT64_C(1) << 32, (INT64_C(1) << 53) + 1);
    if (dtype_holds(dtype, value) && chance(builder, 50))
        return value;
    return ONE_OF(builder, int64_t, info->min, info->min, info->max, info->max, info->min + 1,
                  info->max - 1);
}

static int64_t draw_integer(Builder *builder, DType dtype, Role role) {
    if (dtype == DTYPE_BOOL)
        return role == ROLE_DIVISOR || chance(builder, 50);
    if (role == ROLE_COUNT)
        return below(builder, 4);
    int64_t value = chance(builder, builder->swarm.special) ? draw_special_integer(builder, dtype)
                    : chance(builder, 12)                   ? 0
                    : chance(builder, 6)                    ? below(builder, 241) - 120
                                                            : below(builder, 17) - 7;
    if (!dtype_holds(dtype, value))
        value = -value;
    return value == 0 && role == ROLE_DIVISOR ? 3 : value;
}

static double draw_special_float(Builder *builder, DType dtype) {
    if (chance(builder, 75))
        return ONE_OF(builder, double, NAN, NAN, INFINITY, -INFINITY, -0.0);
    const DTypeInfo *info = &DTYPES[dtype];
    double last_odd = ldexp(1, info->precision) - 1;
    return ONE_OF(builder, double, info->largest, -info->largest, info->smallest_normal,
                  info->smallest_normal / 4, last_odd, -last_odd, 256, 0x1p-10);
}

static double draw_float(Builder *builder, DType dtype, Role role) {
    if (role == ROLE_COUNT)
        return ONE_OF(builder, double, 0, 1, 2, 2, 3, 0.5, -1, -2, -0.5, 1.5);
    if (chance(builder, builder->swarm.special))
        return draw_special_float(builder, dtype);
    if (chance(builder, builder->swarm.rough))
        return (below(builder, 1601) - 800) / 100.0;
    if (role == ROLE_DIVISOR && chance(builder, 90))
        return ONE_OF(builder, double, 1, 2, 2, 4, 0.5, 0.25, -1, -2, -0.5, 3, -3, 1.5);
    int numerator = chance(builder, 10) ? 0 : below(builder, 33) - 16;
    return numerator / ONE_OF(builder, double, 1, 2, 4);
}

static void draw_mask(Builder *builder, Tensor *tensor) {
    int64_t count = tensor_count(tensor);
    int density = ONE_OF(builder, int, 0, 0, 100, 100, 20, 50, 50, 50, 50, 80);
    for (int64_t at = 0; at < count; at++)
        tensor_set_int(tensor, at, chance(builder, density));
    if (count > 0 && density % 100 == 0 && chance(builder, 40))
        tensor_set_int(tensor, random_between(builder->random, 0, count - 1), density == 0);
    // Any byte but 0 is true in a uint8 mask.
    for (int64_t at = 0; tensor->dtype == DTYPE_UINT8 && at < count; at++)
        tensor_set_int(tensor, at, tensor_int(tensor, at) * ONE_OF(builder, int, 1, 1, 2, 255));
}

void draw_elements(Builder *builder, Tensor *tensor, Role role) {
    DType dtype = tensor->dtype;
    if (role == ROLE_MASK || (dtype == DTYPE_BOOL && role != ROLE_DIVISOR)) {
        draw_mask(builder, tensor);
        return;
    }
    for (int64_t at = 0, count = tensor_count(tensor); at < count; at++) {
        if (dtype_is_float(dtype))
            tensor_set_float(tensor, at, draw_float(builder, dtype, role));
        else
            tensor_set_int(tensor, at, draw_integer(builder, dtype, role));
    }
}

const Expr *draw_literal(Builder *builder, DType dtype, Role role) {
    if (dtype == DTYPE_BOOL)
        return expr_bool(builder->arena, draw_integer(builder, dtype, role));
    if (dtype_is_float(dtype) && chance(builder, 75))
        return expr_float(builder->arena, draw_float(builder, dtype, role));
    return expr_int(builder->arena,
                    draw_integer(builder, dtype_is_float(dtype) ? DTYPE_INT8 : dtype, role));
}
