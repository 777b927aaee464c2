#include "generators/generate/formulas.h"

#include "generators/generate/calls.h"
#include "generators/generate/inputs.h"
#include "generators/generate/sizes.h"

// The size of an axis, or the number of elements, to be multiplied and then added to.
typedef struct {
    const Operand *tensor;
    int axis;
    int64_t scale, offset;
} Formula;

const Expr *formula_apply(Builder *builder, OpId op, const Expr *left, const Expr *right) {
    return call_of(builder, op, false, ARGUMENTS(left, right));
}

const Expr *formula_size(Builder *builder, const Operand *tensor, int axis) {
    if (axis == WHOLE_TENSOR)
        return call_of(builder, OP_NUMEL, false, ARGUMENTS(tensor->expr));
    return call_of(builder, OP_SIZE, false,
                   ARGUMENTS(tensor->expr, dim_literal(builder, axis, tensor->form.rank)));
}

const Expr *formula_item(Builder *builder, const Operand *tensor) {
    return call_of(builder, OP_ITEM, false, ARGUMENTS(tensor->expr));
}

const Expr *formula_perhaps_named(Builder *builder, const Expr *value) {
    return chance(builder, 20) ? builder_define(builder, value)->expr : value;
}

static bool solve(Extent size, Extent value, Formula *formula) {
    formula->scale = 1;
    FOR_EACH_RUN (run)
        if (size.in[run] != size.in[0])
            formula->scale = (value.in[run] - value.in[0]) / (size.in[run] - size.in[0]);
    formula->offset = value.in[0] - formula->scale * size.in[0];
    return formula->scale &&
           extent_equal(extent_affine(size, formula->scale, formula->offset), value);
}

// One of the shortest formulas for `value`. `best` starts zeroed.
static bool find_formula(Builder *builder, Extent value, Formula *best) {
    int fewest_terms = extent_is_constant(value) ? 0 : 2, ties = 0;
    FOR_EACH_VARIABLE (variable, builder->progress.tensors) {
        const Operand *tensor = builder->variables[variable];
        const Form *form = &tensor->form;
        for (int axis = form->rank > 1 ? WHOLE_TENSOR : 0; axis < form->rank; axis++) {
            Formula formula = {tensor, axis};
            if (!solve(axis == WHOLE_TENSOR ? form_count(form) : form->dims[axis], value, &formula))
                continue;
            int terms = (formula.scale != 1) + (formula.offset != 0);
            if (terms < fewest_terms) {
                fewest_terms = terms;
                ties = 0;
            }
            if (terms == fewest_terms && below(builder, ++ties) == 0)
                *best = formula;
        }
    }
    return best->tensor;
}

static const Expr *formula_expr(Builder *builder, const Formula *formula) {
    const Expr *value = formula_size(builder, formula->tensor, formula->axis);
    int64_t offset = formula->offset;
    if (formula->scale == -1)
        return offset ? formula_apply(builder, OP_SUB, int_literal(builder, offset), value)
                      : formula_apply(builder, OP_NEG, value, NULL);
    if (formula->scale != 1)
        value = formula_apply(builder, OP_MUL, int_literal(builder, formula->scale), value);
    if (offset)
        value = formula_apply(builder, offset < 0 ? OP_SUB : OP_ADD, value,
                              int_literal(builder, offset < 0 ? -offset : offset));
    return value;
}

const Expr *integer_exactly(Builder *builder, Extent value) {
    bool constant = extent_is_constant(value);
    Formula formula = {0};
    if ((!constant || chance(builder, builder->swarm.run_time / 4)) &&
        find_formula(builder, value, &formula))
        return formula_perhaps_named(builder, formula_expr(builder, &formula));
    if (constant)
        return int_literal(builder, value.in[0]);
    return formula_perhaps_named(builder, formula_item(builder, input_of_integer(builder, value)));
}

const Expr *integer_between(Builder *builder, Extent low, Extent high) {
    return integer_exactly(builder, draw_between(builder, low, high));
}

const Expr *integer_sizes(Builder *builder, const Form *form) {
    FOR_EACH_VARIABLE (variable, builder->progress.tensors) {
        const Operand *tensor = builder->variables[variable];
        if (form_fits(&tensor->form, FIT_EXACT, form) && chance(builder, 25))
            return call_of(builder, OP_SHAPE, false, ARGUMENTS(tensor->expr));
    }
    const Expr *sizes[MAX_RANK];
    for (int axis = 0; axis < form->rank; axis++)
        sizes[axis] = integer_exactly(builder, form->dims[axis]);
    return expr_list(builder->arena, sizes, form->rank);
}
