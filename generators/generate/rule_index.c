// Rules for reads and writes by index.
#include "generators/generate/calls.h"
#include "generators/generate/indices.h"
#include "generators/generate/integers.h"
#include "generators/generate/operands.h"
#include "generators/generate/rules.h"
#include "generators/generate/sizes.h"
#include "generators/generate/stores.h"

void complete_getitem(Builder *builder, Sketch *sketch) {
    sketch->args[1] = draw_index(builder, &sketch->self->form, INDEX_TO_READ);
}

// Turns the sketch into `x[index] += value` or the like, if such an operator is drawn.
static bool complete_update(Builder *builder, Sketch *sketch, const Operand *part) {
    OpId op = ONE_OF(builder, OpId, OP_ADD, OP_ADD, OP_ADD, OP_SUB, OP_MUL, OP_MUL, OP_DIV,
                     OP_FLOOR_DIVIDE, OP_REMAINDER, OP_BITWISE_AND, OP_BITWISE_OR, OP_BITWISE_XOR);
    if (!builder_allows(builder, op) || !builder_allows(builder, OP_GETITEM) ||
        !(rule_of(op).dtypes & dtype_bit(part->dtype)))
        return false;
    *sketch = (Sketch){op, true, part, {part->expr}};
    complete_binary(builder, sketch);
    sketch->args[2] = NULL;
    return true;
}

static const Expr *stored_value(Builder *builder, const Operand *target, const Operand *part) {
    if (chance(builder, 50))
        return scalar_for(builder, target->dtype, ROLE_DATA);
    if (chance(builder, 15) && builder_allows(builder, OP_GETITEM))
        return rules_copy_changed(builder, builder_define(builder, part->expr))->expr;
    // Only a write to a view converts its value.
    bool is_view = part->views[0]->storage == target->views[0]->storage;
    DType dtype = draw_dtype(
        builder, dtypes_beside(builder, target, is_view ? ALL_DTYPES : dtype_bit(target->dtype)));
    return operand_to_store(builder, dtype, FIT_INTO, &part->form, target)->expr;
}

void complete_setitem(Builder *builder, Sketch *sketch) {
    const Operand *self = sketch->self;
    sketch->args[2] = draw_index(builder, &self->form, INDEX_TO_WRITE);
    const Operand *part = index_probe(builder, self, sketch->args[2]);
    if (!chance(builder, 20) || !complete_update(builder, sketch, part))
        sketch->args[0] = stored_value(builder, self, part);
}

// Draws an axis, writes it as the argument at `at`, and returns it.
static int complete_dim(Builder *builder, Sketch *sketch, int at) {
    int rank = sketch->self->form.rank, axis = draw_axis(builder, rank);
    sketch->args[at] = dim_literal(builder, axis, rank);
    return axis;
}

// A tensor of rank 0 is indexed as if it had one entry.
static Extent size_of_axis(const Operand *tensor, int axis) {
    return tensor->form.rank > 0 ? tensor->form.dims[axis] : extent_constant(1);
}

void complete_narrow(Builder *builder, Sketch *sketch) {
    builder_note(builder, PROFILE_SLICES);
    Extent size = size_of_axis(sketch->self, complete_dim(builder, sketch, 1));
    Extent least = extent_lesser(extent_constant(!chance(builder, 20)), size);
    Extent length = draw_between(builder, least, size);
    Extent start = draw_between(builder, extent_constant(0), extent_difference(size, length));
    if (extent_least(length) > 0 && chance(builder, 30))
        start = extent_difference(start, size);
    sketch->args[2] = integer_exactly(builder, start);
    sketch->args[3] = integer_exactly(builder, length);
}

void complete_select(Builder *builder, Sketch *sketch) {
    Extent size = size_of_axis(sketch->self, complete_dim(builder, sketch, 1));
    sketch->args[2] = integer_position(builder, size);
}

void complete_slice_scatter(Builder *builder, Sketch *sketch) {
    const Operand *self = sketch->self;
    int axis = complete_dim(builder, sketch, 2);
    if (axis == 0 && chance(builder, 40))
        sketch->args[2] = NULL;
    const Expr *slices[MAX_RANK];
    for (int before = 0; before < axis; before++)
        slices[before] = expr_slice(builder->arena, NULL, NULL, NULL);
    slices[axis] = draw_slice(builder, self->form.dims[axis]);
    for (int bound = 0; bound < 3; bound++)
        sketch->args[3 + bound] = slices[axis]->children[bound];
    const Operand *part = index_probe(builder, self, expr_list(builder->arena, slices, axis + 1));
    sketch->args[1] = operand_to_store(builder, self->dtype, FIT_EXACT, &part->form, self)->expr;
}

void complete_select_scatter(Builder *builder, Sketch *sketch) {
    const Operand *self = sketch->self;
    int axis = complete_dim(builder, sketch, 2);
    sketch->args[3] = integer_position(builder, self->form.dims[axis]);
    Form part = self->form;
    form_remove(&part, axis);
    sketch->args[1] = operand_to_store(builder, self->dtype, FIT_EXACT, &part, self)->expr;
}

void complete_index_select(Builder *builder, Sketch *sketch) {
    Extent size = size_of_axis(sketch->self, complete_dim(builder, sketch, 1));
    Positions positions = {size, .int32 = true, .distinct = REPEATS_ALLOWED};
    bool single = sketch->self->form.rank == 0 || chance(builder, 8);
    sketch->args[2] = operand_positions(builder, single ? &(Form){0} : NULL, &positions)->expr;
}

void complete_index_put(Builder *builder, Sketch *sketch) {
    const Operand *self = sketch->self;
    bool accumulates = chance(builder, 50);
    sketch->args[1] =
        draw_index_tensors(builder, &self->form, accumulates ? INDEX_TO_READ : INDEX_TO_WRITE);
    const Operand *part = index_probe(builder, self, sketch->args[1]);
    sketch->args[2] = operand_to_store(builder, self->dtype, FIT_INTO, &part->form, self)->expr;
    if (accumulates || chance(builder, 20))
        sketch->args[3] = expr_bool(builder->arena, accumulates);
}

// The index of a gather or a scatter: any length on the axis, and no larger on the others.
static const Operand *complete_lane_index(Builder *builder, Sketch *sketch, bool distinct) {
    int axis = complete_dim(builder, sketch, 1);
    Positions positions = {size_of_axis(sketch->self, axis),
                           .distinct = distinct ? axis : REPEATS_ALLOWED};
    Form form = sketch->self->form;
    for (int other = 0; other < form.rank; other++) {
        Extent *size = &form.dims[other];
        if (other == axis)
            *size = positions_length(builder, &positions);
        else if (chance(builder, 20))
            *size = draw_between(builder, extent_lesser(extent_constant(1), *size), *size);
    }
    const Operand *index = operand_positions(builder, &form, &positions);
    sketch->args[2] = index->expr;
    return index;
}

void complete_gather(Builder *builder, Sketch *sketch) {
    complete_lane_index(builder, sketch, false);
}

void complete_scatter(Builder *builder, Sketch *sketch) {
    const Operand *self = sketch->self;
    Form form = complete_lane_index(builder, sketch, sketch->op == OP_SCATTER)->form;
    if (sketch->op == OP_SCATTER && chance(builder, 30)) {
        sketch->args[3] = scalar_for(builder, self->dtype, ROLE_DATA);
        return;
    }
    for (int axis = 0; axis < form.rank; axis++)
        form.dims[axis] = extent_affine(form.dims[axis], 1, chance(builder, 12));
    sketch->args[3] = operand_to_store(builder, self->dtype, FIT_EXACT, &form, self)->expr;
    if (sketch->op == OP_SCATTER_REDUCE)
        sketch->args[4] =
            expr_word(builder->arena, OPS[sketch->op].params[4].choices[below(builder, 4)]);
}

void complete_copy(Builder *builder, Sketch *sketch) {
    const Operand *self = sketch->self;
    DType dtype = draw_dtype(builder, dtypes_beside(builder, self, ALL_DTYPES));
    sketch->args[1] = operand_to_store(builder, dtype, FIT_INTO, &self->form, self)->expr;
}

void complete_fill(Builder *builder, Sketch *sketch) {
    sketch->args[1] = operand_or_scalar_to_fill(builder, sketch->self);
}
