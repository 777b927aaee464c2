// Operators that copy elements to other places.
#include <inttypes.h>

#include "oracles/interpreter/evaluators.h"

View *evaluate_clone(Call *call) {
    return view_clone(call->machine, call->args[0].view, call->args[0].view->dtype);
}

View *evaluate_flip(Call *call) {
    Machine *machine = call->machine;
    View *self = call->args[0].view, backwards = *self;
    unsigned axes = axes_of(machine, call->args[1], self->shape.rank);
    for (int axis = 0; axis < self->shape.rank; axis++)
        if (axes >> axis & 1)
            view_narrow(&backwards, axis, self->shape.dims[axis] - 1, self->shape.dims[axis], -1);
    View *result = view_fresh_following(machine, self->dtype, &self->shape, &self, 1);
    view_put_all(machine, result, &backwards);
    return result;
}

// The elements in row-major order, along one axis.
static View *flat_copy(Machine *machine, const View *view) {
    View *flat = view_clone_contiguous(machine, view);
    view_restride(flat, &(Shape){1, {view_count(view)}});
    return flat;
}

// Each index of the result is read from that index plus `shifts`, modulo the source's sizes.
static View *wrapped_round(Machine *machine, const View *source, const Shape *shape,
                           const int64_t *shifts) {
    View *result = view_fresh(machine, source->dtype, shape, NULL);
    FOR_EACH_INDEX (index, shape) {
        int64_t from[MAX_RANK];
        for (int axis = 0; axis < shape->rank; axis++)
            from[axis] = (index[axis] + shifts[axis]) % source->shape.dims[axis];
        view_set(machine, result, index, view_get(machine, source, from));
    }
    return result;
}

View *evaluate_roll(Call *call) {
    Machine *machine = call->machine;
    const View *self = call->args[0].view;
    Value shifts = call->args[1], dims = call->args[2];
    if (shifts.count != (dims.count ? dims.count : 1))
        machine_reject(machine, "roll has %d shifts for %d dims", shifts.count, dims.count);
    const View *source = dims.count ? self : flat_copy(machine, self);
    int64_t back[MAX_RANK] = {0};
    for (int i = 0; i < shifts.count; i++) {
        int64_t dim = dims.count ? dims.items[i].integer : 0, shift = shifts.items[i].integer;
        if (shift < -(INT64_C(1) << 62))
            machine_reject(machine, "PyTorch takes no shift below -2^62");
        if (view_count(self) == 0) {
            if (dim < -source->shape.rank || dim >= source->shape.rank)
                machine_tolerate(machine);
            continue;
        }
        int axis = existing_axis_of(machine, dim, source->shape.rank);
        int64_t size = source->shape.dims[axis];
        back[axis] = (back[axis] + size - shift % size) % size;
    }
    View *result = wrapped_round(machine, source, &source->shape, back);
    view_restride(result, &self->shape);
    view_doubt_layout(result, self);
    return result;
}

static int64_t repeated_size(Machine *machine, int64_t size, int64_t repeats) {
    if (repeats < 0)
        machine_reject(machine, "a number of repeats is negative: %" PRId64, repeats);
    return shape_count(&(Shape){2, {size, repeats}});
}

View *evaluate_repeat(Call *call) {
    Machine *machine = call->machine;
    View source = *call->args[0].view;
    Shape shape = shape_of_sizes(machine, call->args[1]);
    if (shape.rank < source.shape.rank)
        machine_reject(machine, "repeat lists %d counts for rank %d", shape.rank,
                       source.shape.rank);
    while (source.shape.rank < shape.rank)
        view_insert_axis(machine, &source, 0);
    for (int axis = 0; axis < shape.rank; axis++)
        shape.dims[axis] = repeated_size(machine, source.shape.dims[axis], shape.dims[axis]);
    return wrapped_round(machine, &source, &shape, (int64_t[MAX_RANK]){0});
}

// How often each of `size` entries is repeated.
static View repeats_per_entry(const Call *call, int64_t size) {
    Machine *machine = call->machine;
    Value repeats = call->args[1];
    if (repeats.type == TYPE_TENSOR ? !dtype_is_integer(repeats.view->dtype)
                                    : repeats.type != TYPE_INT)
        machine_reject(machine, "repeats must be an integer or an integer tensor");
    if (repeats.type == TYPE_INT)
        repeated_size(machine, size, repeats.integer);
    return view_broadcast(machine, stored_operand(machine, repeats, DTYPE_INT64),
                          &(Shape){1, {size}});
}

View *evaluate_repeat_interleave(Call *call) {
    Machine *machine = call->machine;
    const View *self =
        is_given(call->args[2]) ? call->args[0].view : flat_copy(machine, call->args[0].view);
    int axis = existing_axis_of(machine, integer_or(call->args[2], 0), self->shape.rank);
    View repeats = repeats_per_entry(call, self->shape.dims[axis]);
    Total total = {DTYPE_INT64};
    // An axis of an empty tensor may be far too long to walk.
    View counts = repeats;
    int64_t entries_a_count = 1;
    if (repeats.strides[0] == 0 && repeats.shape.dims[0] > 0) {
        entries_a_count = repeats.shape.dims[0];
        counts.shape.dims[0] = 1;
    }
    FOR_EACH_INDEX (entry, &counts.shape)
        total.positive +=
            repeated_size(machine, entries_a_count, view_get(machine, &counts, entry).integer);
    Shape shape = self->shape;
    shape.dims[axis] = total_result(machine, &total).integer;
    if (integer_or(call->args[3], shape.dims[axis]) != shape.dims[axis])
        machine_reject(machine, "output_size should be %" PRId64, shape.dims[axis]);
    View *result = view_fresh(machine, self->dtype, &shape, NULL);
    if (view_count(result) == 0)
        return result;
    int64_t start = 0;
    FOR_EACH_INDEX (entry, &repeats.shape) {
        int64_t count = view_get(machine, &repeats, entry).integer;
        View from = *self, to = *result;
        view_narrow(&from, axis, entry[0], count, 0);
        view_narrow(&to, axis, start, count, 1);
        view_put_all(machine, &to, &from);
        start += count;
    }
    return result;
}

// For the sake of old programs, cat passes over any operand of shape [0].
static bool is_passed_over(const View *view) {
    return view->shape.rank == 1 && view->shape.dims[0] == 0;
}

static Shape joined_shape(Machine *machine, const View *parts, int count, int axis,
                          const View *model) {
    Shape shape = model->shape;
    Total total = {DTYPE_INT64};
    for (int i = 0; i < count; i++) {
        if (is_passed_over(&parts[i]))
            continue;
        shape.dims[axis] = parts[i].shape.dims[axis];
        if (!shape_equal(&shape, &parts[i].shape))
            machine_reject(machine, "shapes %s and %s cannot be joined along dim %d",
                           shape_text(machine->arena, &model->shape),
                           shape_text(machine->arena, &parts[i].shape), axis);
        total.positive += shape.dims[axis];
    }
    shape.dims[axis] = total_result(machine, &total).integer;
    return shape;
}

static View *joined(Machine *machine, const View *parts, int count, int64_t dim) {
    DType dtype = DTYPE_BOOL;
    const View *model = parts;
    for (int i = 0; i < count; i++) {
        dtype = promote_dtypes(dtype, parts[i].dtype);
        model = is_passed_over(model) ? &parts[i] : model;
    }
    if (is_passed_over(model) && dim != 0 && dim != -1) {
        machine_tolerate(machine);
        dim = 0;
    }
    int axis = existing_axis_of(machine, dim, model->shape.rank);
    Shape shape = joined_shape(machine, parts, count, axis, model);
    View *result = view_fresh(machine, dtype, &shape, NULL);
    int64_t start = 0;
    for (int i = 0; i < count; i++) {
        if (is_passed_over(&parts[i]))
            continue;
        View place = *result;
        view_narrow(&place, axis, start, parts[i].shape.dims[axis], 1);
        view_put_all(machine, &place, &parts[i]);
        start += parts[i].shape.dims[axis];
        if (shape.rank >= 4)
            view_doubt_layout(result, &parts[i]);
    }
    return result;
}

static View *parts_of(const Call *call) {
    Value list = call->args[0];
    if (list.count == 0)
        machine_reject(call->machine, "%s needs at least one tensor", OPS[call->expr->op].name);
    View *parts = ARENA_ARRAY(call->machine->arena, View, list.count);
    for (int i = 0; i < list.count; i++)
        parts[i] = *list.items[i].view;
    return parts;
}

View *evaluate_cat(Call *call) {
    return joined(call->machine, parts_of(call), call->args[0].count, integer_or(call->args[1], 0));
}

View *evaluate_stack(Call *call) {
    Machine *machine = call->machine;
    View *parts = parts_of(call);
    Shape shape = parts[0].shape;
    int axis = axis_of(machine, integer_or(call->args[1], 0), shape.rank + 1);
    for (int i = 0; i < call->args[0].count; i++) {
        if (!shape_equal(&shape, &parts[i].shape))
            machine_reject(machine, "shapes %s and %s cannot be stacked",
                           shape_text(machine->arena, &shape),
                           shape_text(machine->arena, &parts[i].shape));
        view_insert_axis(machine, &parts[i], axis);
    }
    return joined(machine, parts, call->args[0].count, axis);
}

static Element pad_element(Machine *machine, Value value, DType dtype) {
    if (!is_given(value))
        value = (Value){TYPE_INT};
    if (value.type == TYPE_INT && (__int128)(double)value.integer != value.integer)
        machine_give_up(machine, "the scalar %" PRId64 " does not fit the float64 that pad takes",
                        value.integer);
    return element_of_scalar(machine, value, dtype);
}

static int64_t at_least_zero(__int128 amount) {
    return amount < 0 ? 0 : amount > INT64_MAX ? INT64_MAX : (int64_t)amount;
}

View *evaluate_pad(Call *call) {
    Machine *machine = call->machine;
    View kept = *call->args[0].view;
    Value pad = call->args[1];
    if (pad.count % 2 || pad.count / 2 > kept.shape.rank)
        machine_reject(machine,
                       "pad takes two amounts for each of the last dims, not %d for rank %d",
                       pad.count, kept.shape.rank);
    Shape shape = kept.shape;
    int64_t starts[MAX_RANK] = {0};
    for (int i = 0; i < pad.count; i += 2) {
        int axis = shape.rank - 1 - i / 2;
        __int128 before = pad.items[i].integer, after = pad.items[i + 1].integer;
        __int128 left = (__int128)shape.dims[axis] - at_least_zero(-before) - at_least_zero(-after);
        if (left < 0)
            machine_reject(machine, "pad removes more than dim %d has", axis);
        view_narrow(&kept, axis, at_least_zero(-before), (int64_t)left, 1);
        starts[axis] = at_least_zero(before);
        shape.dims[axis] = at_least_zero(shape.dims[axis] + before + after);
    }
    View *result = view_fresh(machine, kept.dtype, &shape, NULL), inside = *result;
    Element element = pad_element(machine, call->args[3], kept.dtype);
    for (int64_t at = 0; at < result->storage->length; at++)
        view_put(machine, result, at, element);
    for (int axis = 0; axis < shape.rank; axis++)
        view_narrow(&inside, axis, starts[axis], kept.shape.dims[axis], 1);
    view_put_all(machine, &inside, &kept);
    view_doubt_layout(result, &kept);
    return result;
}
