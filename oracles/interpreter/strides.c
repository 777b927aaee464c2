#include "oracles/interpreter/strides.h"

#include <string.h>

bool view_is_contiguous(const View *view) {
    int64_t expected = 1;
    for (int axis = view->shape.rank - 1; axis >= 0; axis--) {
        if (view->shape.dims[axis] != 1 && view->strides[axis] != expected)
            return view_count(view) == 0;
        expected *= view->shape.dims[axis];
    }
    return true;
}

// Whether each stride steps over all that the axes with smaller strides reach.
static bool has_nested_strides(const View *view) {
    for (int axis = 0; axis < view->shape.rank; axis++) {
        int64_t reach = 0;
        for (int inner = 0; inner < view->shape.rank; inner++)
            if (inner != axis && view->strides[inner] <= view->strides[axis])
                reach += (view->shape.dims[inner] - 1) * view->strides[inner];
        if (view->shape.dims[axis] > 1 && view->strides[axis] <= reach)
            return false;
    }
    return true;
}

bool view_overlaps_itself(Machine *machine, const View *view) {
    if (view_count(view) <= 1 || has_nested_strides(view))
        return false;
    int64_t span = 1;
    for (int axis = 0; axis < view->shape.rank; axis++)
        span += (view->shape.dims[axis] - 1) * view->strides[axis];
    bool *seen = ARENA_ARRAY(machine->arena, bool, span);
    FOR_EACH_INDEX (index, &view->shape) {
        int64_t at = view_at(view, index) - view->offset;
        if (seen[at])
            return true;
        seen[at] = true;
    }
    return false;
}

// Positive if axis `inner` belongs outside axis `outer`, and 0 if no operand has a say.
static int compare_axes(const View *operands, int count, int inner, int outer) {
    for (int i = 0; i < count; i++) {
        int64_t inner_stride = operands[i].strides[inner],
                outer_stride = operands[i].strides[outer];
        if (inner_stride == 0 || outer_stride == 0)
            continue;
        if (inner_stride != outer_stride)
            return inner_stride > outer_stride ? 1 : -1;
        if (operands[i].shape.dims[inner] > operands[i].shape.dims[outer])
            return 1;
    }
    return 0;
}

static Layout order_by_strides(const View *operands, int count, int rank) {
    Layout layout = {0};
    for (int axis = 0; axis < rank; axis++) {
        layout.order[axis] = axis;
        layout.steps[axis] = 1;
    }
    for (int start = rank - 2; start >= 0; start--) {
        for (int moving = start, inner = start + 1; inner < rank; inner++) {
            int comparison =
                compare_axes(operands, count, layout.order[inner], layout.order[moving]);
            if (comparison < 0)
                break;
            if (comparison > 0) {
                int axis = layout.order[inner];
                layout.order[inner] = layout.order[moving];
                layout.order[moving] = axis;
                moving = inner;
            }
        }
    }
    return layout;
}

View *view_fresh_following(Machine *machine, DType dtype, const Shape *shape, View *const *operands,
                           int count) {
    bool row_major = true, unknown = false;
    for (int i = 0; i < count; i++) {
        row_major &= view_is_contiguous(operands[i]);
        // An expanded operand has a say only if PyTorch first copies it to change its dtype.
        unknown |= operands[i]->layout_unknown || (count > 1 && operands[i]->expanded);
    }
    Layout layout;
    if (!row_major) {
        View broadcast[MAX_PARAMS];
        for (int i = 0; i < count; i++)
            broadcast[i] = view_broadcast(machine, operands[i], shape);
        layout = order_by_strides(broadcast, count, shape->rank);
    }
    View *result = view_fresh(machine, dtype, shape, row_major ? NULL : &layout);
    result->layout_unknown = unknown;
    return result;
}

View *view_clone(Machine *machine, View *source, DType dtype) {
    View *result = view_fresh_following(machine, dtype, &source->shape, &source, 1);
    view_put_all(machine, result, source);
    return result;
}

View *view_clone_contiguous(Machine *machine, const View *source) {
    View *result = view_fresh(machine, source->dtype, &source->shape, NULL);
    view_put_all(machine, result, source);
    return result;
}

View *view_clone_placed(Machine *machine, const View *source, const View *original) {
    View *result = view_clone_contiguous(machine, source);
    result->layout_unknown = original->layout_unknown || !view_is_contiguous(original);
    // With another Share than its storage's, a tensor's place in that storage counts as unknown.
    if (original->share != original->storage->share ||
        original->storage->length != view_count(original))
        result->share = arena_copy(machine->arena, result->share, sizeof(Share));
    return result;
}

void view_doubt_layout(View *result, const View *operand) {
    result->layout_unknown |= operand->layout_unknown;
    // From rank 4, even an axis of size 1 can make a tensor count as channels-last.
    int64_t ignored_size = operand->shape.rank < 4 ? 1 : -1, outer = INT64_MAX;
    for (int axis = 0; axis < operand->shape.rank; axis++) {
        if (operand->shape.dims[axis] == ignored_size)
            continue;
        result->layout_unknown |= operand->strides[axis] > outer;
        outer = operand->strides[axis];
    }
}

// Walks both shapes from the inside. Each run of axes that lie evenly in memory must be matched
// by a run of new axes with as many elements.
bool view_restride(View *view, const Shape *shape) {
    int64_t strides[MAX_RANK];
    layout_strides(NULL, shape, strides);
    int next = shape->rank - 1, axis = view_count(view) > 1 ? view->shape.rank - 1 : -1;
    while (axis >= 0) {
        int64_t base = view->strides[axis], length = view->shape.dims[axis], taken = 1;
        for (axis--;
             axis >= 0 && (view->shape.dims[axis] == 1 || view->strides[axis] == length * base);
             axis--)
            length *= view->shape.dims[axis];
        for (; next >= 0 && (taken < length || shape->dims[next] == 1); next--) {
            strides[next] = taken * base;
            taken *= shape->dims[next];
        }
        if (taken != length)
            return false;
    }
    view->shape = *shape;
    memcpy(view->strides, strides, sizeof(int64_t) * (size_t)shape->rank);
    return true;
}

bool shape_only_splits(const Shape *from, const Shape *to) {
    View scattered = {.shape = *from};
    for (int axis = 0; axis < from->rank; axis++)
        scattered.strides[axis] = 1;
    // With equal strides, only axes of size 1 join a run; an innermost one must not start it.
    for (int axis = from->rank - 1; axis >= 0; axis--)
        if (from->dims[axis] == 1)
            view_remove_axis(&scattered, axis);
    return view_restride(&scattered, to);
}
