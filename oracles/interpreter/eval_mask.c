// Operators that a mask steers.
#include "oracles/interpreter/evaluators.h"
#include "oracles/interpreter/selection.h"

View *evaluate_where(Call *call) {
    Machine *machine = call->machine;
    DType dtype = promote_values(&call->args[1], 2);
    View *operands[] = {call->args[0].view, stored_operand(machine, call->args[1], dtype),
                        stored_operand(machine, call->args[2], dtype)};
    if (!is_mask(operands[0]))
        reject_dtype(call, operands[0]->dtype);
    Shape shape = shape_broadcast(machine, &operands[0]->shape, &operands[1]->shape);
    shape = shape_broadcast(machine, &shape, &operands[2]->shape);
    View *result = view_fresh_following(machine, dtype, &shape, operands, 3);
    View wide[3];
    for (int i = 0; i < 3; i++)
        wide[i] = view_broadcast(machine, operands[i], &shape);
    FOR_EACH_INDEX (index, &shape) {
        const View *chosen = &wide[view_get(machine, &wide[0], index).integer ? 1 : 2];
        view_set(machine, result, index,
                 element_cast(machine, view_get(machine, chosen, index), chosen->dtype, dtype));
    }
    return result;
}

// The first two arguments, broadcast to each other.
typedef struct {
    View self, mask;
} Masked;

static Masked masked_operands(const Call *call) {
    const View *self = call->args[0].view, *mask = call->args[1].view;
    if (mask->dtype != DTYPE_BOOL)
        machine_reject(call->machine, "the mask of %s is bool, not %s", OPS[call->expr->op].name,
                       dtype_name(mask->dtype));
    Shape shape = shape_broadcast(call->machine, &self->shape, &mask->shape);
    shape_check(call->machine, self->dtype, &shape);
    return (Masked){view_broadcast(call->machine, self, &shape),
                    view_broadcast(call->machine, mask, &shape)};
}

static Element fill_element(const Call *call, DType dtype) {
    Value value = call->args[2];
    if (value.type != TYPE_TENSOR)
        return element_of_scalar(call->machine, value, dtype);
    if (value.view->shape.rank != 0)
        machine_reject(call->machine, "masked_fill takes a number or a tensor of rank 0");
    return element_of_item(call->machine, view_load(call->machine, value.view, value.view->offset),
                           value.view->dtype, dtype);
}

View *evaluate_masked_fill(Call *call) {
    Machine *machine = call->machine;
    Masked masked = masked_operands(call);
    Element element = fill_element(call, masked.self.dtype);
    View *result = view_clone_contiguous(machine, &masked.self);
    FOR_EACH_INDEX (index, &result->shape)
        if (view_get(machine, &masked.mask, index).integer)
            view_set(machine, result, index, element);
    return result;
}

View *evaluate_masked_select(Call *call) {
    Machine *machine = call->machine;
    Masked masked = masked_operands(call);
    int64_t count = 0, at = 0;
    FOR_EACH_INDEX (index, &masked.mask.shape)
        count += view_get(machine, &masked.mask, index).integer;
    View *result = view_fresh(machine, masked.self.dtype, &(Shape){1, {count}}, NULL);
    FOR_EACH_INDEX (index, &masked.mask.shape)
        if (view_get(machine, &masked.mask, index).integer)
            view_put(machine, result, at++, view_get(machine, &masked.self, index));
    return result;
}

View *evaluate_masked_scatter(Call *call) {
    Machine *machine = call->machine;
    Masked masked = masked_operands(call);
    const View *source = call->args[2].view;
    require_same_dtype(call, &masked.self, source);
    View *result = view_clone_contiguous(machine, &masked.self);
    int64_t next[MAX_RANK] = {0};
    bool more = view_count(source) > 0;
    FOR_EACH_INDEX (index, &result->shape) {
        if (!view_get(machine, &masked.mask, index).integer)
            continue;
        if (!more)
            machine_reject(machine, "the source has fewer elements than the mask selects");
        view_set(machine, result, index, view_get(machine, source, next));
        more = shape_next(&source->shape, next);
    }
    return result;
}

View *evaluate_nonzero(Call *call) {
    const View *rows = nonzero_of(call->machine, call->args[0].view);
    Layout by_column = {.order = {1, 0}, .steps = {1, 1}};
    View *result = view_fresh(call->machine, DTYPE_INT64, &rows->shape, &by_column);
    view_put_all(call->machine, result, rows);
    return result;
}

View *evaluate_triangle(Call *call) {
    Machine *machine = call->machine;
    const View *self = call->args[0].view;
    int rank = self->shape.rank;
    if (rank < 2)
        machine_reject(machine, "%s needs rank 2 or more", OPS[call->expr->op].name);
    int64_t diagonal = integer_or(call->args[1], 0);
    View *result = view_fresh(machine, self->dtype, &self->shape, NULL);
    FOR_EACH_INDEX (index, &self->shape) {
        int64_t above = index[rank - 1] - index[rank - 2];
        if (call->expr->op == OP_TRIL ? above <= diagonal : above >= diagonal)
            view_set(machine, result, index, view_get(machine, self, index));
    }
    return result;
}
