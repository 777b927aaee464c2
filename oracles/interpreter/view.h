// Making, reading and writing views.
#ifndef EDGEWISE_VIEW_H
#define EDGEWISE_VIEW_H

#include "oracles/interpreter/element.h"

// Declares `index` and steps it through the shape in row-major order.
#define FOR_EACH_INDEX(index, shape)                                                               \
    for (int64_t index[MAX_RANK] = {0}, index##_more = shape_count(shape) > 0; index##_more;       \
         index##_more = shape_next(shape, index))

static inline int64_t view_count(const View *view) {
    return shape_count(&view->shape);
}

// The position of an element in the storage.
static inline int64_t view_at(const View *view, const int64_t *index) {
    int64_t at = view->offset;
    for (int axis = 0; axis < view->shape.rank; axis++)
        at += index[axis] * view->strides[axis];
    return at;
}

// Appends a size, within the limit on rank.
void shape_append(Machine *machine, Shape *shape, int64_t size);
// Rejects a negative size, and a shape beyond the limit on bytes.
void shape_check(Machine *machine, DType dtype, const Shape *shape);
Shape shape_broadcast(Machine *machine, const Shape *a, const Shape *b);

// Fresh storage full of zeros. NULL is the row-major layout.
View *view_fresh(Machine *machine, DType dtype, const Shape *shape, const Layout *layout);
// Another tensor object over the same elements.
View *view_alias(Machine *machine, const View *view);
View *view_of_element(Machine *machine, DType dtype, Element element);
// Rejects a shape that the view cannot be expanded to.
View view_broadcast(Machine *machine, const View *view, const Shape *shape);
void view_insert_axis(Machine *machine, View *view, int axis);
void view_remove_axis(View *view, int axis);
// Entries start, start + step... of an axis, all of which exist.
void view_narrow(View *view, int axis, int64_t start, int64_t count, int64_t step);

Element view_load(Machine *machine, const View *view, int64_t at);
// Into a result that is being made.
void view_put(Machine *machine, View *view, int64_t at, Element element);
// After view_put: reading that element gives up.
void view_put_doubt(Machine *machine, View *view, int64_t at, Doubt doubt);
// Into a tensor that the program can see.
void view_overwrite(Machine *machine, View *view, int64_t at, Element element);
// view_put of each element of `source`, which has the same shape, cast to the result's dtype.
// A Doubt is copied, not read.
void view_put_all(Machine *machine, View *result, const View *source);

static inline Element view_get(Machine *machine, const View *view, const int64_t *index) {
    return view_load(machine, view, view_at(view, index));
}

static inline void view_set(Machine *machine, View *view, const int64_t *index, Element element) {
    view_put(machine, view, view_at(view, index), element);
}

// The width of an interval, relative to its value or to 1.
double vagueness_of(DType dtype, Real x);

// A dense copy of the bytes, whether or not they are the only right ones.
Tensor view_snapshot(Arena *arena, const View *view);
// A dense copy with its bounds.
Expected view_expected(Machine *machine, const View *view);

#endif
