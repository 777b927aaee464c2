// A tensor as a case stores it: dense, row-major, each element in its dtype's own bytes.
#ifndef EDGEWISE_TENSOR_H
#define EDGEWISE_TENSOR_H

#include "corpus/case/dtype.h"
#include "corpus/case/limits.h"
#include "corpus/case/text.h"

typedef struct {
    int rank;
    int64_t dims[MAX_RANK];
} Shape;

typedef struct {
    DType dtype;
    Shape shape;
    void *data; // not NULL even when there are no elements
} Tensor;

// Where an input's elements lie in the buffer that a backend is handed.
typedef struct {
    int order[MAX_RANK];     // the axes, from outermost to innermost in memory
    int64_t steps[MAX_RANK]; // per axis: 1 is dense, 2 leaves a gap after each entry
    int64_t offset;          // elements before the first
} Layout;

// Saturates at INT64_MAX.
int64_t shape_count(const Shape *shape);
bool shape_equal(const Shape *a, const Shape *b);

// Steps `index` through the shape in row-major order; false after the last element.
static inline bool shape_next(const Shape *shape, int64_t *index) {
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        if (++index[axis] < shape->dims[axis])
            return true;
        index[axis] = 0;
    }
    return false;
}

// "[2, 3]"
const char *shape_text(Arena *arena, const Shape *shape);
// The index of the element that is `at` in row-major order, written likewise.
const char *position_text(Arena *arena, const Shape *shape, int64_t at);

// Fills `strides`, in elements, and returns the length of the buffer, from its start to the last
// element. NULL is the dense row-major layout. Saturates at INT64_MAX.
int64_t layout_strides(const Layout *layout, const Shape *shape, int64_t *strides);

// All zeros.
Tensor tensor_new(Arena *arena, DType dtype, const Shape *shape);
Tensor tensor_copy(Arena *arena, const Tensor *tensor);
size_t tensor_bytes(const Tensor *tensor);
// The same dtype, shape and values; the two zeros differ, and all NaNs are alike.
bool tensor_identical(const Tensor *a, const Tensor *b);
// For people: `true`, `-3`, `1.5`, `nan`.
void tensor_print_element(Text *text, const Tensor *tensor, int64_t at);

static inline int64_t tensor_count(const Tensor *tensor) {
    return shape_count(&tensor->shape);
}

static inline int64_t tensor_int(const Tensor *tensor, int64_t at) {
    return dtype_load_int(tensor->dtype, tensor->data, at);
}

static inline double tensor_float(const Tensor *tensor, int64_t at) {
    return dtype_load_float(tensor->dtype, tensor->data, at);
}

static inline void tensor_set_int(Tensor *tensor, int64_t at, int64_t value) {
    dtype_store_int(tensor->dtype, tensor->data, at, value);
}

static inline void tensor_set_float(Tensor *tensor, int64_t at, double value) {
    dtype_store_float(tensor->dtype, tensor->data, at, value);
}

#endif
