// Views that are defined by strides.
#include <inttypes.h>

#include "oracles/interpreter/evaluators.h"

View *evaluate_diagonal(Call *call) {
    Machine *machine = call->machine;
    const View *self = call->args[0].view;
    int rows = axis_of(machine, integer_or(call->args[2], 0), self->shape.rank);
    int columns = axis_of(machine, integer_or(call->args[3], 1), self->shape.rank);
    if (rows == columns)
        machine_reject(machine, "a diagonal needs two different dims");
    int64_t offset = integer_or(call->args[1], 0);
    int shifted = offset < 0 ? rows : columns, other = offset < 0 ? columns : rows;
    int64_t size = self->shape.dims[shifted];
    int64_t start = offset <= -size || offset >= size ? size : imaxabs(offset);
    int64_t length =
        size - start < self->shape.dims[other] ? size - start : self->shape.dims[other];
    View *result = view_alias(machine, self);
    view_narrow(result, shifted, start, length, 1);
    view_remove_axis(result, rows > columns ? rows : columns);
    view_remove_axis(result, rows > columns ? columns : rows);
    result->strides[result->shape.rank] = self->strides[rows] + self->strides[columns];
    shape_append(machine, &result->shape, length);
    return result;
}

View *evaluate_unfold(Call *call) {
    Machine *machine = call->machine;
    const View *self = call->args[0].view;
    View row = at_least_rank_one(machine, self), *result = view_alias(machine, self);
    int axis = axis_of(machine, call->args[1].integer, row.shape.rank);
    int64_t size = call->args[2].integer, step = call->args[3].integer;
    if (size < 0 || size > row.shape.dims[axis] || step <= 0)
        machine_reject(machine,
                       "windows of size %" PRId64 " and step %" PRId64 " do not fit size %" PRId64,
                       size, step, row.shape.dims[axis]);
    if (self->shape.rank > 0)
        view_narrow(result, axis, 0, (row.shape.dims[axis] - size) / step + 1, step);
    shape_append(machine, &result->shape, size);
    result->strides[self->shape.rank] = row.strides[axis];
    shape_check(machine, result->dtype, &result->shape);
    return result;
}

// Only then are its offset, and the elements around it, the same for PyTorch.
static bool has_known_storage(const View *view) {
    return view->share == view->storage->share && view_count(view) > 0;
}

// The storage's length, in elements of the view's dtype.
static int64_t storage_length(const View *view) {
    return view->storage->length * view->storage->width / (int64_t)dtype_size(view->dtype);
}

static bool fits_storage(const View *view) {
    __int128 last = view->offset;
    for (int axis = 0; axis < view->shape.rank; axis++)
        last += (__int128)(view->shape.dims[axis] - 1) * view->strides[axis];
    return last < storage_length(view);
}

// `self` with the size, the stride and the offset that the arguments from `first` on give.
static View restrided(const Call *call, int first) {
    Machine *machine = call->machine;
    View view = *call->args[0].view;
    Value strides = call->args[first + 1];
    view.shape = shape_of_sizes(machine, call->args[first]);
    shape_check(machine, view.dtype, &view.shape);
    if (strides.count != view.shape.rank)
        machine_reject(machine, "there are %d strides for %d sizes", strides.count,
                       view.shape.rank);
    view.offset = integer_or(call->args[first + 2], view.offset);
    view.expanded = false;
    bool negative = view.offset < 0;
    for (int axis = 0; axis < view.shape.rank; axis++) {
        int64_t stride = strides.items[axis].integer;
        negative |= stride < 0;
        // A stride that leads to no element must not overflow the strides made from it.
        view.strides[axis] = stride < MAX_RUN_BYTES ? stride : MAX_RUN_BYTES;
        view.expanded |= stride == 0 && view.shape.dims[axis] > 1;
    }
    if (negative)
        machine_reject(machine, "a stride or the storage offset is negative");
    return view;
}

static _Noreturn void give_up_on_storage(const Call *call) {
    machine_give_up(call->machine,
                    "%s depends on strides or a storage that PyTorch does not promise",
                    OPS[call->expr->op].name);
}

static void check_placement(const Call *call, const View *view, bool has_offset) {
    const View *self = call->args[0].view;
    if (view_count(view) == 0)
        return;
    if (self->layout_unknown || (!has_known_storage(self) && (has_offset || !fits_storage(view))))
        give_up_on_storage(call);
    if (!fits_storage(view))
        machine_reject(call->machine, "the strides lead beyond the end of the storage");
}

static bool lies_within(Machine *machine, const View *part, const View *whole) {
    bool *is_element = ARENA_ARRAY(machine->arena, bool, storage_length(whole));
    FOR_EACH_INDEX (index, &whole->shape)
        is_element[view_at(whole, index)] = true;
    FOR_EACH_INDEX (index, &part->shape)
        if (!is_element[view_at(part, index)])
            return false;
    return true;
}

View *evaluate_as_strided(Call *call) {
    Machine *machine = call->machine;
    const View *self = call->args[0].view;
    View view = restrided(call, 1);
    check_placement(call, &view, is_given(call->args[3]));
    if ((has_known_storage(self) && !self->storage->has_gaps) || lies_within(machine, &view, self))
        return view_alias(machine, &view);
    if (!has_known_storage(self))
        give_up_on_storage(call);
    machine_give_up(machine, "as_strided may reach the gaps of a strided input");
}

// PyTorch copies the whole storage, and keeps the strides and the offset.
View *evaluate_as_strided_scatter(Call *call) {
    Machine *machine = call->machine;
    const View *source = call->args[1].view;
    View self = *call->args[0].view, part = restrided(call, 2);
    if (!shape_equal(&part.shape, &source->shape))
        machine_reject(machine, "src has shape %s, but the part that it replaces has %s",
                       shape_text(machine->arena, &source->shape),
                       shape_text(machine->arena, &part.shape));
    if (view_overlaps_itself(machine, &self))
        give_up_on_storage(call);
    check_placement(call, &part, is_given(call->args[4]));
    if (view_overlaps_itself(machine, &part))
        machine_give_up(machine, "one element is written twice in one statement");
    if (part.expanded)
        machine_tolerate(machine);
    const View *copy = view_fresh(machine, self.dtype, &(Shape){1, {storage_length(&self)}}, NULL);
    self.storage = part.storage = copy->storage;
    self.share = part.share = copy->share;
    view_put_all(machine, &self, call->args[0].view);
    view_put_all(machine, &part, source);
    return view_clone_placed(machine, &self, call->args[0].view);
}

// The strides of an axis of size 1, and of an empty tensor, are not modelled exactly.
static bool has_exact_strides(const View *view, int first_axis) {
    for (int axis = first_axis; axis < view->shape.rank; axis++)
        if (view->shape.dims[axis] == 1)
            return false;
    return view_count(view) > 0;
}

static void scale(const Call *call, int64_t *number, int64_t from, int64_t to) {
    if (*number * from % to != 0)
        machine_reject(call->machine,
                       "a view as a wider dtype needs a last size, an offset and strides that are "
                       "multiples of %" PRId64,
                       to / from);
    *number = *number * from / to;
}

View *evaluate_view_dtype(Call *call) {
    Machine *machine = call->machine;
    const View *self = call->args[0].view;
    View *result = view_alias(machine, self);
    result->dtype = call->args[1].dtype;
    int64_t from = (int64_t)dtype_size(self->dtype), to = (int64_t)dtype_size(result->dtype);
    if (from == to)
        return result;
    int last = self->shape.rank - 1;
    if (self->layout_unknown)
        machine_give_up(machine,
                        "whether view is accepted depends on strides that PyTorch does not "
                        "promise; use contiguous");
    if (last < 0 || self->strides[last] != 1)
        machine_reject(machine, "a view as a dtype of another width needs a last dim of stride 1");
    if (!has_exact_strides(self, to > from ? 0 : last) || (to > from && !has_known_storage(self)))
        machine_tolerate(machine);
    scale(call, &result->shape.dims[last], from, to);
    scale(call, &result->offset, from, to);
    for (int axis = 0; axis < last; axis++)
        scale(call, &result->strides[axis], from, to);
    shape_check(machine, result->dtype, &result->shape);
    result->expanded |= view_overlaps_itself(machine, self);
    return result;
}
