#include "generators/generate/integers.h"

#include "generators/generate/calls.h"
#include "generators/generate/inputs.h"
#include "generators/generate/operands.h"
#include "generators/generate/sizes.h"

enum { WHOLE_TENSOR = -1 };

// The size of an axis, or the number of elements, to be multiplied and then added to.
typedef struct {
    const Operand *tensor;
    int axis;
    int64_t scale, offset;
} Formula;

static const Expr *arithmetic(Builder *builder, OpId op, const Expr *left, const Expr *right) {
    return call_of(builder, op, false, ARGUMENTS(left, right));
}

static const Expr *size_of(Builder *builder, const Operand *tensor, int axis) {
    if (axis == WHOLE_TENSOR)
        return call_of(builder, OP_NUMEL, false, ARGUMENTS(tensor->expr));
    return call_of(builder, OP_SIZE, false,
                   ARGUMENTS(tensor->expr, dim_literal(builder, axis, tensor->form.rank)));
}

static const Expr *item_of(Builder *builder, const Operand *tensor) {
    return call_of(builder, OP_ITEM, false, ARGUMENTS(tensor->expr));
}

static bool can_read_integers(const Builder *builder) {
    return builder_allows(builder, OP_ITEM) && builder_allows_dtype(builder, DTYPE_INT64);
}

static const Expr *perhaps_named(Builder *builder, const Expr *value) {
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
    const Expr *value = size_of(builder, formula->tensor, formula->axis);
    int64_t offset = formula->offset;
    if (formula->scale == -1)
        return offset ? arithmetic(builder, OP_SUB, int_literal(builder, offset), value)
                      : arithmetic(builder, OP_NEG, value, NULL);
    if (formula->scale != 1)
        value = arithmetic(builder, OP_MUL, int_literal(builder, formula->scale), value);
    if (offset)
        value = arithmetic(builder, offset < 0 ? OP_SUB : OP_ADD, value,
                           int_literal(builder, offset < 0 ? -offset : offset));
    return value;
}

const Expr *integer_exactly(Builder *builder, Extent value) {
    bool constant = extent_is_constant(value);
    Formula formula = {0};
    if ((!constant || chance(builder, builder->swarm.run_time / 4)) &&
        find_formula(builder, value, &formula))
        return perhaps_named(builder, formula_expr(builder, &formula));
    if (constant)
        return int_literal(builder, value.in[0]);
    return perhaps_named(builder, item_of(builder, input_of_integer(builder, value)));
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

static int64_t aim(Builder *builder, int64_t size) {
    if (chance(builder, 35))
        return random_between(builder->random, -size, size);
    return ONE_OF(builder, int64_t, 0, 1, 1, 2, -1, size / 2, size - 1, size, size + 1, -size,
                  -size - 1, size + 5, -size - 3);
}

static const Expr *some_size(Builder *builder) {
    const Operand *tensor = operand_for(builder, &(Need){ALL_DTYPES, 1, MAX_GENERATED_RANK});
    bool whole = chance(builder, 10);
    return size_of(builder, tensor, whole ? WHOLE_TENSOR : below(builder, tensor->form.rank));
}

static const Expr *mask_count(Builder *builder, Extent size) {
    const Operand *mask = operand_existing(builder, &(Need){BOOLS, 0, MAX_GENERATED_RANK});
    if (!mask)
        mask = operand_mask(builder, FIT_EXACT, &(Form){1, {size}});
    OpId op = builder_allows(builder, OP_COUNT_NONZERO) && chance(builder, 25) ? OP_COUNT_NONZERO
                                                                               : OP_SUM;
    return item_of(builder, call_define(builder, op, ARGUMENTS(mask->expr)));
}

static const Expr *stored_integer(Builder *builder, Extent size) {
    const Operand *tensor = operand_existing(builder, &(Need){INTEGERS, 0, 0});
    if (tensor && chance(builder, 50))
        return item_of(builder, tensor);
    Extent value;
    FOR_EACH_RUN (run)
        value.in[run] = aim(builder, size.in[run]);
    return item_of(builder, input_of_integer(builder, extent_settled(value, builder->swarm.runs)));
}

static const Expr *run_time_source(Builder *builder, Extent size) {
    if (!can_read_integers(builder) || chance(builder, 60))
        return some_size(builder);
    bool counts = builder_allows(builder, OP_SUM) && builder_allows_dtype(builder, DTYPE_BOOL);
    return counts && chance(builder, 35) ? mask_count(builder, size)
                                         : stored_integer(builder, size);
}

static const Expr *run_time_integer(Builder *builder, Extent size) {
    const Expr *value = run_time_source(builder, size);
    for (int terms = 0; terms < 3 && chance(builder, 40); terms++) {
        OpId op = ONE_OF(builder, OpId, OP_ADD, OP_SUB, OP_SUB, OP_SUB, OP_NEG, OP_MUL,
                         OP_FLOOR_DIVIDE, OP_FLOOR_DIVIDE, OP_REMAINDER);
        if (!builder_allows(builder, op))
            continue;
        bool sums = op == OP_ADD || op == OP_SUB;
        const Expr *right = op == OP_NEG                  ? NULL
                            : sums && chance(builder, 35) ? run_time_source(builder, size)
                            : sums ? int_literal(builder, ONE_OF(builder, int, 1, 1, 2, 3, 5))
                                   : int_literal(builder, ONE_OF(builder, int, 2, 2, 3, -2));
        value = arithmetic(builder, op, value, right);
    }
    return perhaps_named(builder, value);
}

const Expr *integer_aimed(Builder *builder, Extent size) {
    if (chance(builder, builder->swarm.run_time))
        return run_time_integer(builder, size);
    return int_literal(builder, aim(builder, size.in[below(builder, builder->swarm.runs)]));
}

const Expr *integer_slice_bound(Builder *builder, Extent size) {
    if (chance(builder, 4))
        return int_literal(builder, ONE_OF(builder, int64_t, INT64_MAX, INT64_MAX, INT64_MIN,
                                           -INT64_MAX, INT32_MAX, INT64_C(1) << 32));
    return integer_aimed(builder, size);
}

const Expr *integer_position(Builder *builder, Extent size) {
    return integer_between(builder, extent_affine(size, -1, 0), extent_affine(size, 1, -1));
}

const Expr *scalar_for(Builder *builder, DType dtype, Role role) {
    if (dtype != DTYPE_BOOL && role != ROLE_COUNT && chance(builder, builder->swarm.run_time / 3))
        return run_time_integer(builder, extent_constant(4));
    if (chance(builder, builder->swarm.mixed / 3))
        dtype = ONE_OF(builder, DType, DTYPE_BOOL, DTYPE_INT8, DTYPE_INT64, DTYPE_FLOAT32);
    return draw_literal(builder, dtype, role);
}
