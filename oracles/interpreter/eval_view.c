// Operators whose result shares, or may share, its operand's storage.
#include <inttypes.h>
#include <string.h>

#include "oracles/interpreter/evaluators.h"

static View *alias_of_self(const Call *call) {
    return view_alias(call->machine, call->args[0].view);
}

// Marks `result` as perhaps a copy of `source`, and perhaps a view of it.
static View *maybe_copy(Machine *machine, View *result, const View *source) {
    result->share = arena_copy(machine->arena, source->share, sizeof(Share));
    return result;
}

// PyTorch may give back the very object that it was given.
static View *maybe_same(Machine *machine, View *result, View *source) {
    machine_will_change(machine, &source->maybe_twin, sizeof source->maybe_twin);
    result->maybe_twin = source->maybe_twin = true;
    return maybe_copy(machine, result, source);
}

View *evaluate_narrow(Call *call) {
    View *result = alias_of_self(call);
    int axis = existing_axis_of(call->machine, call->args[1].integer, result->shape.rank);
    int64_t size = result->shape.dims[axis], length = call->args[3].integer;
    int64_t start = call->args[2].integer;
    start = start == size ? size : entry_position(call->machine, start, size);
    if (length < 0 || length > size - start)
        machine_reject(call->machine,
                       "a length of %" PRId64 " from %" PRId64 " does not fit size %" PRId64,
                       length, start, size);
    view_narrow(result, axis, start, length, 1);
    return result;
}

View *evaluate_select(Call *call) {
    View *result = alias_of_self(call);
    view_select(call->machine, result, call->args[1].integer, call->args[2].integer);
    return result;
}

// Works out a size of -1.
static Shape requested_shape(const Call *call) {
    Machine *machine = call->machine;
    const View *self = call->args[0].view;
    Shape written = shape_of_sizes(machine, call->args[1]), shape = written;
    int64_t *open = NULL;
    for (int axis = 0; axis < shape.rank && !open; axis++)
        if (shape.dims[axis] == -1)
            *(open = &shape.dims[axis]) = 1;
    shape_check(machine, self->dtype, &shape);
    int64_t known = shape_count(&shape);
    if (open && known)
        *open = view_count(self) / known;
    if (shape_count(&shape) != view_count(self) || (open && !known))
        machine_reject(machine, "shape %s cannot be reshaped to %s",
                       shape_text(machine->arena, &self->shape),
                       shape_text(machine->arena, &written));
    return shape;
}

static View *reshaped(Call *call, const Shape *shape) {
    View *result = alias_of_self(call);
    if (!view_restride(result, shape)) {
        bool unknown = result->layout_unknown;
        result = view_clone_contiguous(call->machine, result);
        result->layout_unknown = unknown;
        view_restride(result, shape);
    }
    return result;
}

View *evaluate_reshape(Call *call) {
    Shape shape = requested_shape(call);
    return maybe_copy(call->machine, reshaped(call, &shape), call->args[0].view);
}

View *evaluate_view(Call *call) {
    Shape shape = requested_shape(call);
    View *result = alias_of_self(call);
    if (result->layout_unknown && !shape_only_splits(&result->shape, &shape))
        machine_give_up(call->machine, "whether view is accepted depends on strides that PyTorch "
                                       "does not promise; use reshape");
    if (!view_restride(result, &shape))
        machine_reject(call->machine, "the tensor's strides allow no view of shape %s; use reshape",
                       shape_text(call->machine->arena, &shape));
    return result;
}

View *evaluate_flatten(Call *call) {
    Machine *machine = call->machine;
    View *self = call->args[0].view;
    Shape from = at_least_rank_one(machine, self).shape, shape = {0};
    int first = axis_of(machine, integer_or(call->args[1], 0), from.rank);
    int last = axis_of(machine, integer_or(call->args[2], -1), from.rank);
    if (first > last)
        machine_reject(machine, "start_dim comes after end_dim");
    for (int axis = 0; axis < from.rank; axis++) {
        if (axis > first && axis <= last)
            shape.dims[first] *= from.dims[axis];
        else
            shape_append(machine, &shape, from.dims[axis]);
    }
    View *result = reshaped(call, &shape);
    return shape.rank == self->shape.rank ? maybe_same(machine, result, self)
                                          : maybe_copy(machine, result, self);
}

static void move_axis(View *result, int to, const View *source, int from) {
    result->shape.dims[to] = source->shape.dims[from];
    result->strides[to] = source->strides[from];
}

static View *transposed(Call *call, int64_t dim0, int64_t dim1) {
    View *self = call->args[0].view, *result = alias_of_self(call);
    int a = axis_of(call->machine, dim0, self->shape.rank);
    int b = axis_of(call->machine, dim1, self->shape.rank);
    move_axis(result, a, self, b);
    move_axis(result, b, self, a);
    return result;
}

View *evaluate_transpose(Call *call) {
    return transposed(call, call->args[1].integer, call->args[2].integer);
}

View *evaluate_t(Call *call) {
    if (call->args[0].view->shape.rank > 2)
        machine_reject(call->machine, "t needs rank 2 or less");
    return transposed(call, 0, -1);
}

View *evaluate_permute(Call *call) {
    View *self = call->args[0].view, *result = alias_of_self(call);
    Value dims = call->args[1];
    if (dims.count != self->shape.rank)
        machine_reject(call->machine, "permute lists %d dims for rank %d", dims.count,
                       self->shape.rank);
    axes_of(call->machine, dims, dims.count);
    for (int axis = 0; axis < dims.count; axis++)
        move_axis(result, axis, self, axis_of(call->machine, dims.items[axis].integer, dims.count));
    return result;
}

View *evaluate_squeeze(Call *call) {
    View *result = alias_of_self(call);
    unsigned axes =
        is_given(call->args[1]) ? axes_of(call->machine, call->args[1], result->shape.rank) : ~0U;
    for (int axis = result->shape.rank - 1; axis >= 0; axis--)
        if (axes >> axis & 1 && result->shape.dims[axis] == 1)
            view_remove_axis(result, axis);
    return result;
}

View *evaluate_unsqueeze(Call *call) {
    View *result = alias_of_self(call);
    view_insert_axis(call->machine, result,
                     axis_of(call->machine, call->args[1].integer, result->shape.rank + 1));
    return result;
}

View *evaluate_expand(Call *call) {
    const View *self = call->args[0].view;
    Shape shape = shape_of_sizes(call->machine, call->args[1]);
    int added = shape.rank - self->shape.rank;
    for (int axis = added; added >= 0 && axis < shape.rank; axis++)
        if (shape.dims[axis] == -1)
            shape.dims[axis] = self->shape.dims[axis - added];
    shape_check(call->machine, self->dtype, &shape);
    View wide = view_broadcast(call->machine, self, &shape);
    return view_alias(call->machine, &wide);
}

View *evaluate_contiguous(Call *call) {
    View *self = call->args[0].view;
    View *result =
        view_is_contiguous(self) ? alias_of_self(call) : view_clone_contiguous(call->machine, self);
    result->layout_unknown = false;
    return maybe_same(call->machine, result, self);
}

static DType cast_target(const Call *call) {
    DType dtype;
    const char *name = OPS[call->expr->op].name;
    if (call->expr->op == OP_TO)
        return call->args[1].dtype;
    if (!dtype_parse(name, strlen(name), &dtype))
        bug("the cast %s is not named after a dtype", name);
    return dtype;
}

View *evaluate_cast(Call *call) {
    View *self = call->args[0].view;
    DType dtype = cast_target(call);
    bool copies = dtype != self->dtype || (call->expr->op == OP_TO && integer_or(call->args[2], 0));
    return copies ? view_clone(call->machine, self, dtype)
                  : maybe_same(call->machine, alias_of_self(call), self);
}
