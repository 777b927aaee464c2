// Gathers and scatters along one dim.
#include <inttypes.h>

#include "oracles/interpreter/evaluators.h"
#include "oracles/interpreter/write.h"

static void check_index_dtype(const Call *call, const View *index) {
    if (index->dtype != DTYPE_INT64 && index->dtype != DTYPE_INT32)
        machine_reject(call->machine, "the index of %s is int64 or int32, not %s",
                       OPS[call->expr->op].name, dtype_name(index->dtype));
}

// Unlike in `x[i]`, a negative position is an error.
static int64_t checked_position(Machine *machine, int64_t position, int64_t size) {
    if (position < 0)
        machine_reject(machine, "index %" PRId64 " is negative", position);
    return entry_position(machine, position, size);
}

// The position in `view` of `index` with one coordinate replaced.
static int64_t redirected(Machine *machine, const View *view, const int64_t *index, int axis,
                          int64_t position) {
    position = checked_position(machine, position, view->shape.dims[axis]);
    return view_at(view, index) + (position - index[axis]) * view->strides[axis];
}

View *evaluate_index_select(Call *call) {
    Machine *machine = call->machine;
    View self = at_least_rank_one(machine, call->args[0].view);
    View positions = at_least_rank_one(machine, call->args[2].view);
    int axis = axis_of(machine, call->args[1].integer, self.shape.rank);
    bool of_scalar = call->args[0].view->shape.rank == 0;
    check_index_dtype(call, &positions);
    if (positions.shape.rank > 1 || (of_scalar && view_count(&positions) != 1))
        machine_reject(machine, "index_select cannot take an index of shape %s here",
                       shape_text(machine->arena, &positions.shape));
    FOR_EACH_INDEX (index, &positions.shape)
        checked_position(machine, view_get(machine, &positions, index).integer,
                         self.shape.dims[axis]);
    Shape shape = self.shape;
    shape.dims[axis] = view_count(&positions);
    View *result = view_fresh(machine, self.dtype, &shape, NULL);
    FOR_EACH_INDEX (index, &shape) {
        int64_t position = view_get(machine, &positions, &index[axis]).integer;
        view_set(machine, result, index,
                 view_load(machine, &self, redirected(machine, &self, index, axis, position)));
    }
    if (of_scalar)
        view_remove_axis(result, 0);
    return result;
}

// PyTorch checks nothing about an empty index.
static void check_index_within(const Call *call, const View *index, const View *other,
                               int free_axis) {
    bool fits = index->shape.rank == other->shape.rank;
    for (int axis = 0; fits && axis < index->shape.rank; axis++)
        fits = axis == free_axis || index->shape.dims[axis] <= other->shape.dims[axis];
    if (view_count(index) > 0)
        check_index_dtype(call, index);
    else if (!fits || (index->dtype != DTYPE_INT64 && index->dtype != DTYPE_INT32))
        machine_tolerate(call->machine);
    if (!fits && view_count(index) > 0)
        machine_reject(call->machine, "an index of shape %s does not fit within shape %s",
                       shape_text(call->machine->arena, &index->shape),
                       shape_text(call->machine->arena, &other->shape));
}

// PyTorch's gather and scatter take a bfloat16 through float32, and a NaN comes back with other
// bits.
static Element carried(DType dtype, Element element) {
    bool changes = dtype == DTYPE_BFLOAT16 && real_is_nan(element.real);
    return changes ? (Element){.real = real_computed_nan()} : element;
}

View *evaluate_gather(Call *call) {
    Machine *machine = call->machine;
    View self = at_least_rank_one(machine, call->args[0].view);
    View positions = at_least_rank_one(machine, call->args[2].view);
    int axis = axis_of(machine, call->args[1].integer, self.shape.rank);
    check_index_within(call, &positions, &self, axis);
    View *result = view_fresh(machine, self.dtype, &call->args[2].view->shape, NULL);
    FOR_EACH_INDEX (index, &positions.shape) {
        int64_t position = view_get(machine, &positions, index).integer;
        view_set(machine, result, index,
                 carried(self.dtype, view_load(machine, &self,
                                               redirected(machine, &self, index, axis, position))));
    }
    return result;
}

static OpId combination_of(const Call *call) {
    const char *word = call->expr->op == OP_SCATTER_REDUCE ? call->args[4].word : "sum";
    return word_is(word, "sum")    ? OP_ADD
           : word_is(word, "prod") ? OP_MUL
           : word_is(word, "amax") ? OP_MAXIMUM
                                   : OP_MINIMUM;
}

View *evaluate_scatter(Call *call) {
    Machine *machine = call->machine;
    View *result = view_clone_contiguous(machine, call->args[0].view);
    View target = at_least_rank_one(machine, result);
    View positions = at_least_rank_one(machine, call->args[2].view);
    int axis = axis_of(machine, call->args[1].integer, target.shape.rank);
    const View *given = stored_operand(machine, call->args[3], result->dtype);
    View source = call->args[3].type == TYPE_TENSOR
                      ? at_least_rank_one(machine, given)
                      : view_broadcast(machine, given, &positions.shape);
    require_same_dtype(call, result, &source);
    check_index_within(call, &positions, &target, axis);
    check_index_within(call, &positions, &source, -1);
    call->selection = &call->args[2].view->shape;
    Scatter scatter =
        scatter_start(machine, &target, call->expr->op != OP_SCATTER, view_count(&positions));
    scatter.combination = combination_of(call);
    FOR_EACH_INDEX (index, &positions.shape) {
        int64_t position = view_get(machine, &positions, index).integer;
        scatter_add(&scatter, redirected(machine, &target, index, axis, position),
                    carried(source.dtype, view_get(machine, &source, index)));
    }
    scatter_finish(machine, &scatter);
    return result;
}

static bool has_zero_stride(const View *view) {
    for (int axis = 0; axis < view->shape.rank; axis++)
        if (view->strides[axis] == 0 && view->shape.dims[axis] > 1)
            return true;
    return false;
}

static View *copy_to_fill(Call *call) {
    const View *self = call->args[0].view;
    // PyTorch's copy keeps any other overlap, so the write shows at further elements too.
    if (!has_zero_stride(self) && view_overlaps_itself(call->machine, self))
        machine_give_up(call->machine, "a part is replaced in a view that overlaps itself");
    return view_clone_placed(call->machine, self, self);
}

static void fill_part(Call *call, View *part) {
    const View *source = call->args[1].view;
    if (!shape_equal(&part->shape, &source->shape))
        machine_reject(call->machine, "src has shape %s, but the part that it replaces has %s",
                       shape_text(call->machine->arena, &source->shape),
                       shape_text(call->machine->arena, &part->shape));
    view_put_all(call->machine, part, source);
}

View *evaluate_slice_scatter(Call *call) {
    View *result = copy_to_fill(call), part = *result;
    int axis = existing_axis_of(call->machine, integer_or(call->args[2], 0), part.shape.rank);
    view_slice(call->machine, &part, axis, &call->args[3]);
    fill_part(call, &part);
    return result;
}

View *evaluate_select_scatter(Call *call) {
    View *result = copy_to_fill(call), part = *result;
    view_select(call->machine, &part, call->args[2].integer, call->args[3].integer);
    fill_part(call, &part);
    return result;
}
