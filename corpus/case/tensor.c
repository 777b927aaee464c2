#include "corpus/case/tensor.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int64_t saturating_product(int64_t a, int64_t b) {
    int64_t product;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

static int64_t saturating_sum(int64_t a, int64_t b) {
    int64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

int64_t shape_count(const Shape *shape) {
    int64_t count = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        count = saturating_product(count, shape->dims[axis]);
    return count;
}

bool shape_equal(const Shape *a, const Shape *b) {
    return a->rank == b->rank && memcmp(a->dims, b->dims, sizeof(int64_t) * (size_t)a->rank) == 0;
}

const char *shape_text(Arena *arena, const Shape *shape) {
    Text text = {arena};
    text_add_char(&text, '[');
    for (int axis = 0; axis < shape->rank; axis++) {
        text_add(&text, axis ? ", " : "");
        text_add_int(&text, shape->dims[axis]);
    }
    text_add_char(&text, ']');
    return text_string(&text);
}

const char *position_text(Arena *arena, const Shape *shape, int64_t at) {
    Shape index = *shape;
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        index.dims[axis] = at % shape->dims[axis];
        at /= shape->dims[axis];
    }
    return shape_text(arena, &index);
}

int64_t layout_strides(const Layout *layout, const Shape *shape, int64_t *strides) {
    int64_t offset = layout ? layout->offset : 0, inner = 1, span = 1;
    for (int place = shape->rank - 1; place >= 0; place--) {
        int axis = layout ? layout->order[place] : place;
        int64_t size = shape->dims[axis] ? shape->dims[axis] : 1;
        strides[axis] = saturating_product(inner, layout ? layout->steps[axis] : 1);
        inner = saturating_product(strides[axis], size);
        span = saturating_sum(span, saturating_product(strides[axis], size - 1));
    }
    return shape_count(shape) ? saturating_sum(offset, span) : offset;
}

Tensor tensor_new(Arena *arena, DType dtype, const Shape *shape) {
    Tensor tensor = {dtype, *shape};
    tensor.data = arena_alloc(arena, tensor_bytes(&tensor));
    return tensor;
}

Tensor tensor_copy(Arena *arena, const Tensor *tensor) {
    return (Tensor){tensor->dtype, tensor->shape,
                    arena_copy(arena, tensor->data, tensor_bytes(tensor))};
}

size_t tensor_bytes(const Tensor *tensor) {
    return (size_t)tensor_count(tensor) * dtype_size(tensor->dtype);
}

bool tensor_identical(const Tensor *a, const Tensor *b) {
    if (a->dtype != b->dtype || !shape_equal(&a->shape, &b->shape))
        return false;
    if (memcmp(a->data, b->data, tensor_bytes(a)) == 0)
        return true;
    if (!dtype_is_float(a->dtype))
        return false;
    for (int64_t at = 0, count = tensor_count(a); at < count; at++) {
        double x = tensor_float(a, at), y = tensor_float(b, at);
        if (!(isnan(x) && isnan(y)) && !(x == y && !signbit(x) == !signbit(y)))
            return false;
    }
    return true;
}

// Drops the digits that a float32 does not have: 0.1, not 0.10000000149011612.
static double shortest_alike(DType dtype, double value) {
    for (int digits = 6; digits <= 9 && dtype == DTYPE_FLOAT32; digits++) {
        char decimal[32];
        snprintf(decimal, sizeof decimal, "%.*g", digits, value);
        double read = strtod(decimal, NULL);
        if (dtype_round(dtype, read) == value)
            return read;
    }
    return value;
}

void tensor_print_element(Text *text, const Tensor *tensor, int64_t at) {
    if (dtype_is_float(tensor->dtype)) {
        double value = tensor_float(tensor, at);
        if (isfinite(value))
            text_add_double(text, shortest_alike(tensor->dtype, value));
        else
            text_add(text, isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
        return;
    }
    int64_t value = tensor_int(tensor, at);
    if (tensor->dtype != DTYPE_BOOL)
        text_add_int(text, value);
    else if (value > 1)
        text_printf(text, "byte 0x%02x", (unsigned)value);
    else
        text_add(text, value ? "true" : "false");
}
