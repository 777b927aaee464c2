#include "oracles/interpreter/call.h"

#include <inttypes.h>

int axis_of(Machine *machine, int64_t dim, int rank) {
    int count = rank ? rank : 1;
    if (dim < -count || dim >= count)
        machine_reject(machine, "dim %" PRId64 " is out of range for rank %d", dim, rank);
    return (int)(dim < 0 ? dim + count : dim);
}

int existing_axis_of(Machine *machine, int64_t dim, int rank) {
    if (rank == 0)
        machine_reject(machine, "a tensor of rank 0 has no dim %" PRId64, dim);
    return axis_of(machine, dim, rank);
}

unsigned axes_of(Machine *machine, Value dims, int rank) {
    unsigned axes = 0;
    for (int i = 0; i < dims.count; i++) {
        int axis = axis_of(machine, dims.items[i].integer, rank);
        if (axes >> axis & 1)
            machine_reject(machine, "dim %d is listed twice", axis);
        axes |= 1U << axis;
    }
    return axes;
}

Shape shape_of_sizes(Machine *machine, Value sizes) {
    Shape shape = {0};
    for (int i = 0; i < sizes.count; i++)
        shape_append(machine, &shape, sizes.items[i].integer);
    return shape;
}

int64_t entry_position(Machine *machine, int64_t position, int64_t size) {
    if (position < -size || position >= size)
        machine_reject(machine, "index %" PRId64 " is out of range for size %" PRId64, position,
                       size);
    return position < 0 ? position + size : position;
}

void view_select(Machine *machine, View *view, int64_t dim, int64_t position) {
    int axis = existing_axis_of(machine, dim, view->shape.rank);
    view_narrow(view, axis, entry_position(machine, position, view->shape.dims[axis]), 1, 1);
    view_remove_axis(view, axis);
}

static int64_t clamped_bound(int64_t bound, int64_t size) {
    if (bound < 0)
        return bound < -size ? 0 : bound + size;
    return bound > size ? size : bound;
}

void view_slice(Machine *machine, View *view, int axis, const Value *bounds) {
    int64_t size = view->shape.dims[axis], step = integer_or(bounds[2], 1);
    int64_t start = clamped_bound(integer_or(bounds[0], 0), size);
    int64_t stop = clamped_bound(integer_or(bounds[1], size), size);
    int64_t span = stop > start ? stop - start : 0;
    if (step <= 0)
        machine_reject(machine, "a slice's step must be positive, not %" PRId64, step);
    if (span > 0 && step - 1 > INT64_MAX - span)
        machine_reject(machine, "a step of %" PRId64 " overflows the slice's length", step);
    view_narrow(view, axis, start, span ? (span - 1) / step + 1 : 0, step);
}

View *stored_operand(Machine *machine, Value value, DType dtype) {
    return value.type == TYPE_TENSOR
               ? value.view
               : view_of_element(machine, dtype, element_of_scalar(machine, value, dtype));
}

View at_least_rank_one(Machine *machine, const View *view) {
    View result = *view;
    if (result.shape.rank == 0)
        view_insert_axis(machine, &result, 0);
    return result;
}

void reject_dtype(const Call *call, DType dtype) {
    machine_reject(call->machine, "%s does not take %s here", OPS[call->expr->op].name,
                   dtype_name(dtype));
}

void require_same_dtype(const Call *call, const View *a, const View *b) {
    if (a->dtype != b->dtype)
        machine_reject(call->machine, "%s needs one dtype, but has %s and %s",
                       OPS[call->expr->op].name, dtype_name(a->dtype), dtype_name(b->dtype));
}
