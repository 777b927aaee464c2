#include "oracles/interpreter/write.h"

#include <stdlib.h>
#include <string.h>

#include "oracles/interpreter/evaluators.h"
#include "oracles/interpreter/pointwise.h"
#include "oracles/interpreter/product.h"

static void check_not_constant(Machine *machine, const View *target) {
    if (target->storage->constant)
        machine_reject(machine, "a constant of the model is written");
}

void write_check_target(Machine *machine, const View *target) {
    check_not_constant(machine, target);
    if (target->expanded && view_count(target) > 0)
        machine_give_up(machine, "a write goes to an expanded view");
    if (view_overlaps_itself(machine, target))
        machine_give_up(machine, "a write goes to a view that overlaps itself");
}

static int64_t last_position(const View *view) {
    int64_t index[MAX_RANK];
    for (int axis = 0; axis < view->shape.rank; axis++)
        index[axis] = view->shape.dims[axis] - 1;
    return view_at(view, index);
}

static bool is_same_view(const View *a, const View *b) {
    return dtype_size(a->dtype) == dtype_size(b->dtype) && a->offset == b->offset &&
           shape_equal(&a->shape, &b->shape) &&
           memcmp(a->strides, b->strides, sizeof(int64_t) * (size_t)a->shape.rank) == 0;
}

static int compare_positions(const void *a, const void *b) {
    int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

static bool share_elements(Machine *machine, const View *a, const View *b) {
    if (dtype_size(a->dtype) != dtype_size(b->dtype))
        return true;
    if (a->offset > last_position(b) || b->offset > last_position(a))
        return false;
    size_t count = 0;
    int64_t *positions = ARENA_ARRAY(machine->arena, int64_t, view_count(a));
    FOR_EACH_INDEX (index, &a->shape)
        positions[count++] = view_at(a, index);
    qsort(positions, count, sizeof *positions, compare_positions);
    FOR_EACH_INDEX (index, &b->shape)
        if (bsearch(&(int64_t){view_at(b, index)}, positions, count, sizeof *positions,
                    compare_positions))
            return true;
    return false;
}

void write_check_source(Machine *machine, const View *target, const View *source,
                        bool same_allowed) {
    if (target->storage != source->storage)
        return;
    if (!view_count(target) || !view_count(source)) {
        // PyTorch takes a tensor to overlap itself even if it is empty.
        if (!same_allowed && is_same_view(target, source))
            machine_give_up(machine, "the source or index of a write is its destination");
    } else if (same_allowed && is_same_view(target, source)) {
        // PyTorch compares the strides of size-1 axes too, which are not modelled exactly.
        for (int axis = 0; target != source && axis < target->shape.rank; axis++)
            if (target->shape.dims[axis] == 1)
                machine_tolerate(machine);
    } else if (share_elements(machine, target, source)) {
        machine_give_up(machine, "the source, index or mask of a write overlaps its destination");
    }
}

void write_copy(Machine *machine, View *target, const View *source) {
    write_check_target(machine, target);
    write_check_source(machine, target, source, true);
    View from = view_broadcast(machine, source, &target->shape);
    FOR_EACH_INDEX (index, &target->shape)
        view_overwrite(
            machine, target, view_at(target, index),
            element_cast(machine, view_get(machine, &from, index), from.dtype, target->dtype));
}

static void check_operands(Machine *machine, const View *target, const Value *values, int count,
                           bool same_allowed) {
    for (int i = 0; i < count; i++) {
        if (values[i].type == TYPE_TENSOR)
            write_check_source(machine, target, values[i].view, same_allowed);
        else if (values[i].type == TYPE_LIST)
            check_operands(machine, target, values[i].items, values[i].count, same_allowed);
    }
}

static View *reshape_in_place(Call *call, Evaluator *evaluate) {
    View *self = call->args[0].view;
    check_not_constant(call->machine, self);
    if (self->maybe_twin)
        machine_give_up(call->machine, "a change of shape in place depends on whether flatten, "
                                       "contiguous or a cast made a copy");
    View *result = evaluate(call);
    machine_will_change(call->machine, self, sizeof *self);
    *self = *result;
    return self;
}

View *write_in_place(Call *call, Evaluator *evaluate) {
    Machine *machine = call->machine;
    OpId op = call->expr->op;
    if (op_reshapes_in_place(op))
        return reshape_in_place(call, evaluate);
    View *self = call->args[0].view;
    write_check_target(machine, self);
    bool elementwise = OPS[op].group != GROUP_INDEX && op != OP_MASKED_SCATTER;
    check_operands(machine, self, call->args + 1, call->expr->count - 1, elementwise);
    View *result = evaluate(call);
    if (!shape_equal(&result->shape, &self->shape))
        machine_reject(machine, "a result of shape %s cannot be written to shape %s",
                       shape_text(machine->arena, &result->shape),
                       shape_text(machine->arena, &self->shape));
    if (kind_of(result->dtype) > kind_of(self->dtype))
        machine_reject(machine, "a %s result cannot be written to %s in place",
                       dtype_name(result->dtype), dtype_name(self->dtype));
    write_copy(machine, self, result);
    return self;
}

View *evaluate_copy(Call *call) {
    View *self = call->args[0].view;
    write_copy(call->machine, self, stored_operand(call->machine, call->args[1], self->dtype));
    return self;
}

View *evaluate_fill(Call *call) {
    View *self = call->args[0].view;
    Value value = call->expr->op == OP_ZERO ? (Value){TYPE_INT} : call->args[1];
    if (value.type == TYPE_TENSOR && value.view->shape.rank != 0)
        machine_reject(call->machine, "fill_ takes a number or a tensor of rank 0");
    write_copy(call->machine, self, stored_operand(call->machine, value, self->dtype));
    return self;
}

struct ScatterEntry {
    int64_t at; // first, for compare_positions
    int64_t arrival;
    Element element;
};

Scatter scatter_start(Machine *machine, View *target, bool accumulate, int64_t count) {
    return (Scatter){target, accumulate, 0, ARENA_ARRAY(machine->arena, ScatterEntry, count),
                     OP_ADD};
}

void scatter_add(Scatter *scatter, int64_t at, Element element) {
    scatter->entries[scatter->count] = (ScatterEntry){at, scatter->count, element};
    scatter->count++;
}

static int compare_entries(const void *a, const void *b) {
    int by_position = compare_positions(a, b);
    return by_position ? by_position
                       : compare_positions(&((const ScatterEntry *)a)->arrival,
                                           &((const ScatterEntry *)b)->arrival);
}

static Element accumulated(Machine *machine, const Scatter *scatter, const ScatterEntry *entries,
                           int64_t count) {
    DType dtype = scatter->target->dtype;
    Element first = view_load(machine, scatter->target, entries[0].at);
    if (scatter->combination == OP_ADD) {
        Total total = {dtype};
        total_add(&total, first);
        for (int64_t i = 0; i < count; i++)
            total_add(&total, entries[i].element);
        return total_result(machine, &total);
    }
    if (scatter->combination == OP_MUL) {
        Product product = product_start(dtype);
        product_add(machine, &product, first);
        for (int64_t i = 0; i < count; i++)
            product_add(machine, &product, entries[i].element);
        return product_result(&product);
    }
    Pointwise how = {machine, scatter->combination, dtype};
    for (int64_t i = 0; i < count; i++)
        first = pointwise_apply(&how, (Element[]){first, entries[i].element, {.real = {0}}});
    return first;
}

// The order is open, but does not matter if all write one value. ONNX and a race detector object
// even then, so that is never generated.
static void check_repeated_write(Machine *machine, DType dtype, const ScatterEntry *entries,
                                 int64_t count) {
    machine_tolerate(machine);
    for (int64_t i = 1; i < count; i++) {
        Real a = entries->element.real, b = entries[i].element.real;
        bool same = !dtype_is_float(dtype)
                        ? entries[i].element.integer == entries->element.integer
                        : a.value == b.value && !signbit(a.value) == !signbit(b.value) &&
                              a.low == b.low && a.high == b.high && a.nan == b.nan &&
                              a.loose_sign == b.loose_sign;
        if (!same)
            machine_give_up(machine, "two values are written to one element in one statement");
    }
}

void scatter_finish(Machine *machine, Scatter *scatter) {
    ScatterEntry *entries = scatter->entries;
    qsort(entries, (size_t)scatter->count, sizeof *entries, compare_entries);
    for (int64_t first = 0, end = 0; first < scatter->count; first = end) {
        while (end < scatter->count && entries[end].at == entries[first].at)
            end++;
        if (!scatter->accumulate && end - first > 1)
            check_repeated_write(machine, scatter->target->dtype, entries + first, end - first);
        view_overwrite(machine, scatter->target, entries[first].at,
                       scatter->accumulate
                           ? accumulated(machine, scatter, entries + first, end - first)
                           : entries[first].element);
    }
}
