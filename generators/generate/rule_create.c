// Rules for the operators that make a tensor from nothing.
#include "generators/generate/calls.h"
#include "generators/generate/integers.h"
#include "generators/generate/operands.h"
#include "generators/generate/rules.h"
#include "generators/generate/sizes.h"

// Gives the call its last argument, a dtype, unless it is left to be `natural`.
static DType complete_dtype(Builder *builder, Sketch *sketch, DTypeSet dtypes, DType natural) {
    if (builder_allows_dtype(builder, natural) && chance(builder, 40))
        return natural;
    DType dtype = draw_dtype(builder, dtypes);
    sketch->args[OPS[sketch->op].param_count - 1] = expr_dtype(builder->arena, dtype);
    return dtype;
}

void complete_filled_like(Builder *builder, Sketch *sketch) {
    DType natural = sketch->self ? sketch->self->dtype : DTYPE_FLOAT32;
    DType dtype = complete_dtype(builder, sketch, ALL_DTYPES, natural);
    int value_at = OPS[sketch->op].param_count - 2;
    if (OPS[sketch->op].params[value_at].kind == PARAM_SCALAR)
        sketch->args[value_at] = scalar_for(builder, dtype, ROLE_DATA);
}

void complete_filled(Builder *builder, Sketch *sketch) {
    const Operand *model = operand_existing(builder, &(Need){ALL_DTYPES, 0, MAX_GENERATED_RANK});
    Form form = model && chance(builder, 60)
                    ? draw_form_fitting(builder, FIT_BROADCAST, &model->form)
                    : draw_form(builder, draw_rank(builder, 0, MAX_GENERATED_RANK));
    sketch->args[sketch->self != NULL] = integer_sizes(builder, &form);
    complete_filled_like(builder, sketch);
}

void complete_arange(Builder *builder, Sketch *sketch) {
    Extent length = draw_size(builder, builder->swarm.room);
    DType dtype = complete_dtype(builder, sketch, NUMBERS, DTYPE_INT64);
    int64_t start = 0, step = 1;
    if (chance(builder, 50)) {
        start = below(builder, 9) - 3;
        sketch->args[0] = int_literal(builder, start);
    }
    if (sketch->args[0] && chance(builder, 50)) {
        step = ONE_OF(builder, int, 1, 2, 3, -1, -1, -2);
        bool halves = dtype_is_float(dtype) && chance(builder, 50);
        sketch->args[2] =
            halves ? expr_float(builder->arena, (double)step / 2) : int_literal(builder, step);
    }
    // An end that the steps do not land on.
    int64_t short_by = step > 1 && extent_least(length) > 0 ? below(builder, (int)step) : 0;
    sketch->args[1] = integer_exactly(builder, extent_affine(length, step, start - short_by));
}

void complete_eye(Builder *builder, Sketch *sketch) {
    sketch->args[0] = integer_exactly(builder, draw_size(builder, 9));
    if (chance(builder, 50))
        sketch->args[1] = integer_exactly(builder, draw_size(builder, 9));
    complete_dtype(builder, sketch, ALL_DTYPES, DTYPE_FLOAT32);
}

enum { LONGEST_LITERAL = 4 };

static const Expr *nested_data(Builder *builder, DType dtype, const int *lengths, int rank) {
    if (rank == 0)
        return scalar_for(builder, dtype, ROLE_DATA);
    const Expr *items[LONGEST_LITERAL];
    for (int i = 0; i < *lengths; i++)
        items[i] = nested_data(builder, dtype, lengths + 1, rank - 1);
    return expr_list(builder->arena, items, *lengths);
}

void complete_tensor(Builder *builder, Sketch *sketch) {
    DType dtype = complete_dtype(builder, sketch, ALL_DTYPES, draw_dtype(builder, ALL_DTYPES));
    int lengths[2];
    for (int axis = 0; axis < COUNT_OF(lengths); axis++)
        lengths[axis] =
            chance(builder, builder->swarm.empty) ? 0 : 1 + below(builder, LONGEST_LITERAL);
    int rank = below(builder, COUNT_OF(lengths) + 1);
    sketch->args[0] = nested_data(builder, dtype, lengths, rank);
}
