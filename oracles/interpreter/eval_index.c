// Reads and writes by index.
#include "oracles/interpreter/evaluators.h"
#include "oracles/interpreter/selection.h"
#include "oracles/interpreter/write.h"

View *evaluate_getitem(Call *call) {
    Machine *machine = call->machine;
    Selection selection = selection_of_index(machine, call->args[0].view, call->args[1]);
    if (selection.tensor_count == 0)
        return view_alias(machine, &selection.base);
    Picks picks = selection_picks(machine, &selection);
    View *result = view_fresh(machine, selection.base.dtype, &picks.shape, NULL);
    for (int64_t at = 0; at < result->storage->length; at++)
        view_put(machine, result, at, view_load(machine, &selection.base, picks.positions[at]));
    view_doubt_layout(result, &selection.base);
    for (int i = 0; i < selection.tensor_count; i++)
        if (!is_mask(selection.tensors[i]))
            view_doubt_layout(result, selection.tensors[i]);
    return result;
}

// PyTorch turns one value under one mask into masked_fill_, which has rules of its own.
static bool is_masked_fill(const Selection *selection, const View *value, bool accumulate) {
    return !accumulate && view_count(value) == 1 && selection->tensor_count == 1 &&
           is_mask(selection->tensors[0]);
}

static const View *fill_value(Call *call, const Selection *selection, const View *value) {
    if (selection->tensors[0]->dtype != DTYPE_BOOL)
        machine_reject(call->machine, "PyTorch stores a single value only under a bool mask");
    DType dtype = selection->base.dtype;
    Element element = view_load(call->machine, value, value->offset);
    return view_of_element(call->machine, dtype,
                           element_of_item(call->machine, element, value->dtype, dtype));
}

static void put(Call *call, Selection *selection, const View *value, bool accumulate) {
    Machine *machine = call->machine;
    View *target = &selection->base;
    bool fills = is_masked_fill(selection, value, accumulate);
    write_check_target(machine, target);
    write_check_source(machine, target, value, false);
    for (int i = 0; i < selection->tensor_count; i++)
        write_check_source(machine, target, selection->tensors[i], fills);
    if (fills)
        value = fill_value(call, selection, value);
    require_same_dtype(call, target, value);
    Picks picks = selection_picks(machine, selection);
    call->selection = arena_copy(machine->arena, &picks.shape, sizeof picks.shape);
    View source = view_broadcast(machine, value, &picks.shape);
    Scatter scatter = scatter_start(machine, target, accumulate, view_count(&source));
    FOR_EACH_INDEX (index, &picks.shape)
        scatter_add(&scatter, picks.positions[scatter.count], view_get(machine, &source, index));
    scatter_finish(machine, &scatter);
}

View *evaluate_setitem(Call *call) {
    Machine *machine = call->machine;
    View *self = call->args[1].view;
    Selection selection = selection_of_index(machine, self, call->args[2]);
    View value = *stored_operand(machine, call->args[0], self->dtype);
    bool basic = selection.tensor_count == 0;
    if (!basic || !shape_equal(&value.shape, &selection.base.shape))
        while (value.shape.rank > 0 && value.shape.dims[0] == 1)
            view_remove_axis(&value, 0);
    if (basic) {
        call->selection = arena_copy(machine->arena, &selection.base.shape, sizeof(Shape));
        write_copy(machine, &selection.base, &value);
    } else {
        put(call, &selection, &value, false);
    }
    return self;
}

// Only the masked_fill_ path takes a mask of rank 0: the other fails an internal assertion.
static void put_under_single_mask(Call *call, Selection *selection, const View *value,
                                  bool accumulate) {
    const View *target = &selection->base;
    if (is_masked_fill(selection, value, accumulate)) {
        View mask = view_broadcast(call->machine, selection->tensors[0], &target->shape);
        selection->tensors[0] = view_alias(call->machine, &mask);
        put(call, selection, value, false);
    } else if (view_count(target) > 0) {
        machine_reject(call->machine, "under a mask of rank 0, index_put stores one value only");
    } else {
        machine_tolerate(call->machine);
        require_same_dtype(call, target, value);
        view_broadcast(call->machine, value, &target->shape);
    }
}

View *evaluate_index_put(Call *call) {
    View *self = call->args[0].view, *result = view_clone(call->machine, self, self->dtype);
    Selection selection = selection_of_tensors(call->machine, result, call->args[1]);
    const View *first = selection.tensors[0];
    bool single_mask = is_mask(first) && first->shape.rank == 0;
    (single_mask ? put_under_single_mask : put)(call, &selection, call->args[2].view,
                                                integer_or(call->args[3], false));
    return result;
}
