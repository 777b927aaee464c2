#include "oracles/interpreter/selection.h"

bool is_mask(const View *view) {
    return view->dtype == DTYPE_BOOL || view->dtype == DTYPE_UINT8;
}

View *nonzero_of(Machine *machine, const View *view) {
    Shape shape = {2, {0, view->shape.rank}};
    bool *truths = ARENA_ARRAY(machine->arena, bool, view_count(view)), *next = truths;
    FOR_EACH_INDEX (index, &view->shape) {
        *next = element_is_true(machine, view_get(machine, view, index), view->dtype);
        shape.dims[0] += *next++;
    }

    View *result = view_fresh(machine, DTYPE_INT64, &shape, NULL);
    int64_t at = 0;
    FOR_EACH_INDEX (index, &view->shape)
        if (*truths++)
            for (int axis = 0; axis < view->shape.rank; axis++)
                dtype_store_int(DTYPE_INT64, result->storage->data, at++, index[axis]);
    return result;
}

static int axes_taken(Value item) {
    if (item.type == TYPE_TENSOR)
        return is_mask(item.view) ? item.view->shape.rank : 1;
    return item.type == TYPE_INT || item.type == TYPE_SLICE;
}

static int spare_axes(Machine *machine, const View *base, Value index) {
    int taken = 0;
    for (int i = 0; i < index.count; i++)
        taken += axes_taken(index.items[i]);
    if (taken > base->shape.rank)
        machine_reject(machine, "too many indices for a tensor of rank %d", base->shape.rank);
    return base->shape.rank - taken;
}

// Returns the axis after those that the tensor covers.
static int add_tensor(Machine *machine, Selection *selection, int axis, View *tensor) {
    const Shape *shape = &selection->base.shape;
    if (!is_mask(tensor) && tensor->dtype != DTYPE_INT64 && tensor->dtype != DTYPE_INT32)
        machine_reject(machine, "an index tensor is int64, int32, uint8 or bool, not %s",
                       dtype_name(tensor->dtype));
    int covered = axes_taken(value_of_view(tensor));
    if (axis + covered > shape->rank || selection->tensor_count == MAX_RANK)
        machine_reject(machine, "too many indices for a tensor of rank %d", shape->rank);
    for (int i = 0; is_mask(tensor) && i < covered; i++)
        if (tensor->shape.dims[i] != shape->dims[axis + i])
            machine_reject(machine, "a mask of shape %s does not match shape %s from dim %d",
                           shape_text(machine->arena, &tensor->shape),
                           shape_text(machine->arena, shape), axis);
    selection->tensors[selection->tensor_count] = tensor;
    selection->first_axes[selection->tensor_count++] = axis;
    return axis + covered;
}

// A rank-0 mask adds an axis of size 1, and picks its entry or not.
static int add_rank_zero_mask(Machine *machine, Selection *selection, int axis, const View *mask) {
    bool picked = view_load(machine, mask, mask->offset).integer;
    view_insert_axis(machine, &selection->base, axis);
    return add_tensor(machine, selection, axis,
                      view_fresh(machine, DTYPE_INT64, &(Shape){1, {picked}}, NULL));
}

static int apply_item(Machine *machine, Selection *selection, int axis, Value item) {
    View *base = &selection->base;
    if (item.type == TYPE_TENSOR && item.view->shape.rank == 0) {
        if (is_mask(item.view))
            return add_rank_zero_mask(machine, selection, axis, item.view);
        if (dtype_is_integer(item.view->dtype))
            item = (Value){TYPE_INT,
                           .integer = view_load(machine, item.view, item.view->offset).integer};
    }
    if (item.type == TYPE_TENSOR)
        return add_tensor(machine, selection, axis, item.view);
    if (axis + axes_taken(item) > base->shape.rank)
        machine_reject(machine, "too many indices for a tensor of rank %d", base->shape.rank);
    if (item.type == TYPE_INT) {
        view_select(machine, base, axis, item.integer);
        return axis;
    }
    if (item.type == TYPE_SLICE)
        view_slice(machine, base, axis, item.items);
    else
        view_insert_axis(machine, base, axis);
    return axis + 1;
}

Selection selection_of_index(Machine *machine, const View *base, Value index) {
    Selection selection = {*base};
    int spare = spare_axes(machine, base, index), axis = 0;
    for (int i = 0; i < index.count; i++) {
        if (index.items[i].type == TYPE_ELLIPSIS) {
            axis += spare;
            spare = 0;
        } else {
            axis = apply_item(machine, &selection, axis, index.items[i]);
        }
    }
    return selection;
}

Selection selection_of_tensors(Machine *machine, const View *base, Value tensors) {
    Selection selection = {*base};
    if (tensors.count == 0 || tensors.count > base->shape.rank)
        machine_reject(machine, "%d indices do not suit a tensor of rank %d", tensors.count,
                       base->shape.rank);
    for (int i = 0, axis = 0; i < tensors.count; i++) {
        View *tensor = tensors.items[i].view;
        if (is_mask(tensor) && tensor->shape.rank == 0 && tensors.count > 1)
            machine_reject(machine, "a mask of rank 0 must be the only index of index_put");
        axis = add_tensor(machine, &selection, axis, tensor);
    }
    return selection;
}

// An integer tensor for each indexed axis of the base, all broadcast to one shape.
typedef struct {
    Shape shape;
    bool indexed[MAX_RANK];
    View by_axis[MAX_RANK];
} Coordinates;

static void set_coordinate(Machine *machine, Coordinates *coordinates, int axis, View tensor) {
    coordinates->indexed[axis] = true;
    coordinates->by_axis[axis] = tensor;
    coordinates->shape = shape_broadcast(machine, &coordinates->shape, &tensor.shape);
}

static void find_coordinates(Machine *machine, const Selection *selection,
                             Coordinates *coordinates) {
    for (int i = 0; i < selection->tensor_count; i++) {
        const View *tensor = selection->tensors[i];
        if (!is_mask(tensor)) {
            set_coordinate(machine, coordinates, selection->first_axes[i], *tensor);
            continue;
        }
        const View *rows = nonzero_of(machine, tensor);
        for (int axis = 0; axis < tensor->shape.rank; axis++) {
            View column = *rows;
            view_select(machine, &column, 1, axis);
            set_coordinate(machine, coordinates, selection->first_axes[i] + axis, column);
        }
    }
    for (int axis = 0; axis < selection->base.shape.rank; axis++)
        if (coordinates->indexed[axis])
            coordinates->by_axis[axis] =
                view_broadcast(machine, &coordinates->by_axis[axis], &coordinates->shape);
}

// The picked axes stand where the indices stood if those are neighbours, and otherwise in front.
static int place_of_picked_axes(const Coordinates *coordinates, int rank) {
    int first = -1, groups = 0;
    for (int axis = 0; axis < rank; axis++) {
        if (coordinates->indexed[axis] && (axis == 0 || !coordinates->indexed[axis - 1])) {
            first = axis;
            groups++;
        }
    }
    return groups == 1 ? first : 0;
}

static int64_t picked_offset(Machine *machine, const View *base, const Coordinates *coordinates,
                             const int64_t *index, bool unread) {
    int64_t offset = 0;
    for (int axis = 0; axis < base->shape.rank; axis++) {
        if (!coordinates->indexed[axis])
            continue;
        int64_t size = base->shape.dims[axis];
        int64_t position = view_get(machine, &coordinates->by_axis[axis], index).integer;
        if (unread && size > 0 && (position < -size || position >= size))
            machine_tolerate(machine);
        else
            offset += entry_position(machine, position, size) * base->strides[axis];
    }
    return offset;
}

Picks selection_picks(Machine *machine, const Selection *selection) {
    const View *base = &selection->base;
    Coordinates coordinates = {0};
    find_coordinates(machine, selection, &coordinates);
    shape_check(machine, DTYPE_INT64, &coordinates.shape);
    // The other axes as a view, in which the picked ones have stride 0.
    View rest = *base;
    for (int axis = base->shape.rank - 1; axis >= 0; axis--)
        if (coordinates.indexed[axis])
            view_remove_axis(&rest, axis);
    int place = place_of_picked_axes(&coordinates, base->shape.rank);
    for (int i = 0; i < coordinates.shape.rank; i++) {
        view_insert_axis(machine, &rest, place + i);
        rest.shape.dims[place + i] = coordinates.shape.dims[i];
        rest.strides[place + i] = 0;
    }
    shape_check(machine, base->dtype, &rest.shape);
    Picks picks = {rest.shape, ARENA_ARRAY(machine->arena, int64_t, view_count(&rest))};
    int64_t at = 0;
    FOR_EACH_INDEX (index, &rest.shape)
        picks.positions[at++] = view_at(&rest, index) +
                                picked_offset(machine, base, &coordinates, index + place, false);
    if (at == 0)
        FOR_EACH_INDEX (index, &coordinates.shape)
            picked_offset(machine, base, &coordinates, index, true);
    return picks;
}
