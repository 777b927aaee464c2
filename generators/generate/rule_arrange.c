// Rules for the operators that move elements about.
#include "generators/generate/calls.h"
#include "generators/generate/integers.h"
#include "generators/generate/operands.h"
#include "generators/generate/rules.h"
#include "generators/generate/sizes.h"

static void split_axis(Builder *builder, Form *form, int axis) {
    int64_t factor = ONE_OF(builder, int, 2, 2, 3, 4);
    FOR_EACH_RUN (run)
        if (form->dims[axis].in[run] % factor != 0)
            factor = 1;
    FOR_EACH_RUN (run)
        form->dims[axis].in[run] /= factor;
    form_insert(form, axis + below(builder, 2), extent_constant(factor));
}

// One change that keeps the number of elements.
static void regroup(Builder *builder, Form *form) {
    int axis = draw_axis(builder, form->rank);
    Extent size = form->dims[axis];
    if (form->rank == 0) {
        form_insert(form, 0, extent_constant(1));
    } else if (form->rank < MAX_GENERATED_RANK && chance(builder, 40)) {
        split_axis(builder, form, axis);
    } else if (form->rank > 1 || extent_is(size, 1)) {
        form_remove(form, axis);
        int neighbour = axis > 0 ? axis - 1 : 0;
        if (form->rank > 0 && chance(builder, 35))
            form_insert(form, below(builder, form->rank + 1), size);
        else if (form->rank > 0)
            form->dims[neighbour] = extent_product(form->dims[neighbour], size);
    }
}

static bool can_infer(const Form *form, int axis) {
    Form others = *form;
    form_remove(&others, axis);
    return extent_least(form_count(&others)) > 0;
}

void complete_reshape(Builder *builder, Sketch *sketch) {
    Form form = sketch->self->form;
    if (extent_is(form_count(&form), 0) && chance(builder, 50)) {
        form = draw_form(builder, below(builder, 3));
        form_insert(&form, below(builder, form.rank + 1), extent_constant(0));
    }
    for (int changes = 1 + below(builder, 3); changes > 0; changes--)
        regroup(builder, &form);
    int open = draw_axis(builder, form.rank);
    for (int axis = 0; axis < form.rank; axis++)
        open = extent_is_constant(form.dims[axis]) ? open : axis;
    if (form.rank > 0 && can_infer(&form, open) && chance(builder, 55))
        form.dims[open] = extent_constant(-1);
    sketch->args[1] = integer_sizes(builder, &form);
}

void complete_flatten(Builder *builder, Sketch *sketch) {
    int rank = sketch->self->form.rank, first = 0;
    if (chance(builder, 50)) {
        first = draw_axis(builder, rank);
        sketch->args[1] = dim_literal(builder, first, rank);
    }
    if (chance(builder, 40))
        sketch->args[2] = dim_literal(builder, first + draw_axis(builder, rank - first), rank);
}

void complete_transpose(Builder *builder, Sketch *sketch) {
    const Expr *dims =
        dim_list(builder, sketch->self->form.rank > 1 ? 2 : 1, sketch->self->form.rank);
    sketch->args[1] = dims->children[0];
    sketch->args[2] = dims->children[dims->count - 1];
}

void complete_permute(Builder *builder, Sketch *sketch) {
    sketch->args[1] = dim_list(builder, sketch->self->form.rank, sketch->self->form.rank);
}

void complete_squeeze(Builder *builder, Sketch *sketch) {
    const Form *form = &sketch->self->form;
    if (chance(builder, 25))
        return;
    const Expr *dims[MAX_RANK];
    int count = 0;
    for (int axis = 0; axis < form->rank; axis++)
        if (chance(builder, extent_is(form->dims[axis], 1) ? 80 : 10))
            dims[count++] = dim_literal(builder, axis, form->rank);
    sketch->args[1] =
        count > 0 ? expr_list(builder->arena, dims, count) : dim_list(builder, 1, form->rank);
}

void complete_unsqueeze(Builder *builder, Sketch *sketch) {
    int rank = sketch->self->form.rank + 1;
    sketch->args[1] = dim_literal(builder, below(builder, rank), rank);
}

void complete_expand(Builder *builder, Sketch *sketch) {
    Form form = sketch->self->form, written = form;
    bool grows = false;
    for (int axis = 0; axis < form.rank; axis++) {
        if (extent_is(form.dims[axis], 1) && chance(builder, 80)) {
            written.dims[axis] = form.dims[axis] = draw_size_beside(builder, &form);
            grows = true;
        } else if (chance(builder, 50)) {
            written.dims[axis] = extent_constant(-1);
        }
    }
    if (form.rank < MAX_GENERATED_RANK && chance(builder, grows ? 20 : 90))
        form_insert(&written, 0, draw_size(builder, 4));
    sketch->args[1] = integer_sizes(builder, &written);
}

void complete_flip(Builder *builder, Sketch *sketch) {
    int rank = sketch->self->form.rank;
    sketch->args[1] =
        dim_list(builder, 1 + (chance(builder, 40) ? draw_axis(builder, rank) : 0), rank);
}

void complete_roll(Builder *builder, Sketch *sketch) {
    const Form *form = &sketch->self->form;
    if (form->rank == 0 || chance(builder, 25)) {
        sketch->args[1] = list_of_one(builder, integer_aimed(builder, form_count(form)));
        return;
    }
    const Expr *shifts[2], *dims[2];
    int count = chance(builder, 25) ? 2 : 1;
    for (int i = 0; i < count; i++) {
        int axis = below(builder, form->rank);
        shifts[i] = integer_aimed(builder, form->dims[axis]);
        dims[i] = dim_literal(builder, axis, form->rank);
    }
    sketch->args[1] = expr_list(builder->arena, shifts, count);
    sketch->args[2] = expr_list(builder->arena, dims, count);
}

static const Expr *repeat_count(Builder *builder) {
    Extent least = extent_constant(!chance(builder, builder->swarm.empty));
    return integer_between(builder, least, extent_constant(chance(builder, 50) ? 2 : 3));
}

void complete_repeat(Builder *builder, Sketch *sketch) {
    const Expr *counts[MAX_RANK];
    int rank = sketch->self->form.rank + chance(builder, 25);
    int main_axis = draw_axis(builder, rank);
    for (int axis = 0; axis < rank; axis++)
        counts[axis] = axis == main_axis || chance(builder, 25) ? repeat_count(builder)
                                                                : int_literal(builder, 1);
    sketch->args[1] = expr_list(builder->arena, counts, rank);
}

void complete_repeat_interleave(Builder *builder, Sketch *sketch) {
    const Form *form = &sketch->self->form;
    Form lane = {1, {form_count(form)}};
    int axis = 0;
    if (form->rank > 0 && chance(builder, 70)) {
        axis = below(builder, form->rank);
        lane.dims[0] = form->dims[axis];
        sketch->args[2] = dim_literal(builder, axis, form->rank);
    }
    sketch->args[1] = builder_allows_dtype(builder, DTYPE_INT64) && chance(builder, 50)
                          ? input_of_data(builder, DTYPE_INT64,
                                          chance(builder, 15) ? &(Form){0} : &lane, ROLE_COUNT)
                                ->expr
                          : repeat_count(builder);
    if (chance(builder, 15)) {
        const Operand *result =
            builder_probe(builder, call_of(builder, sketch->op, false, sketch->args));
        sketch->args[3] = integer_exactly(builder, result->form.dims[axis]);
    }
}

// A tensor that the program has, with the shape of `self` but for one axis.
static const Operand *existing_piece(Builder *builder, const Operand *self, int axis,
                                     DTypeSet dtypes) {
    int rank = self->form.rank;
    const Operand *piece = operand_existing(builder, &(Need){dtypes, rank, rank, .rival = self});
    if (!piece)
        return NULL;
    Form form = self->form;
    form.dims[axis] = piece->form.dims[axis];
    return form_fits(&piece->form, FIT_EXACT, &form) ? piece : NULL;
}

static const Operand *piece_to_join(Builder *builder, const Sketch *sketch, int axis) {
    const Operand *self = sketch->self;
    DTypeSet dtypes = dtypes_beside(builder, self, ALL_DTYPES);
    Form form = self->form;
    if (sketch->op == OP_CAT) {
        const Operand *piece = existing_piece(builder, self, axis, dtypes);
        if (piece)
            return piece;
        form.dims[axis] = chance(builder, 12) ? extent_constant(0) : draw_size(builder, 9);
    }
    return operand_fitting(builder, dtypes, FIT_EXACT, &form, ROLE_DATA, self);
}

void complete_join(Builder *builder, Sketch *sketch) {
    int rank = sketch->self->form.rank + (sketch->op == OP_STACK), axis = below(builder, rank);
    const Expr *pieces[4];
    int count = ONE_OF(builder, int, 1, 2, 2, 2, 2, 2, 3, 3, 4), own = below(builder, count);
    for (int i = 0; i < count; i++)
        pieces[i] = (i == own ? sketch->self : piece_to_join(builder, sketch, axis))->expr;
    sketch->args[0] = expr_list(builder->arena, pieces, count);
    if (axis > 0 || chance(builder, 60))
        sketch->args[1] = dim_literal(builder, axis, rank);
}

void complete_pad(Builder *builder, Sketch *sketch) {
    const Form *form = &sketch->self->form;
    const Expr *widths[2 * MAX_RANK];
    int axes = form->rank == 0 ? 0 : chance(builder, 60) ? 1 : 1 + below(builder, form->rank);
    for (int i = 0; i < 2 * axes; i++) {
        // A negative width crops.
        bool crops = extent_least(form->dims[form->rank - 1 - i / 2]) > 0 && chance(builder, 25);
        widths[i] =
            integer_between(builder, extent_constant(-crops), extent_constant(crops ? 0 : 2));
    }
    sketch->args[1] = expr_list(builder->arena, widths, 2 * axes);
    if (chance(builder, 55))
        sketch->args[3] = draw_literal(builder, sketch->self->dtype, ROLE_DATA);
}
