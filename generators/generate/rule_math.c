// Rules for casts, arithmetic, logic, reductions and sorts.
#include "generators/generate/calls.h"
#include "generators/generate/integers.h"
#include "generators/generate/operands.h"
#include "generators/generate/rules.h"
#include "generators/generate/sizes.h"
#include "generators/generate/stores.h"

void complete_to(Builder *builder, Sketch *sketch) {
    sketch->args[1] = expr_dtype(builder->arena, draw_any_dtype(builder, ALL_DTYPES));
    if (chance(builder, 10))
        sketch->args[2] = expr_bool(builder->arena, chance(builder, 80));
}

static const Expr *other_tensor(Builder *builder, const Sketch *sketch, Role role) {
    const Operand *self = sketch->self;
    DTypeSet dtypes = dtypes_beside(builder, self, rule_of(sketch->op).dtypes);
    if (sketch->in_place && role == ROLE_DATA && self->expr->kind == EXPR_VARIABLE)
        return operand_to_store(builder, draw_dtype(builder, dtypes), FIT_INTO, &self->form, self)
            ->expr;
    Fit fit = sketch->in_place ? FIT_INTO : FIT_BROADCAST;
    return operand_fitting(builder, dtypes, fit, &self->form, role, self)->expr;
}

static Role role_of_second(OpId op) {
    bool divides = op == OP_DIV || op == OP_FLOOR_DIVIDE || op == OP_REMAINDER || op == OP_FMOD;
    return divides ? ROLE_DIVISOR : op == OP_POW ? ROLE_COUNT : ROLE_DATA;
}

void complete_binary(Builder *builder, Sketch *sketch) {
    OpId op = sketch->op;
    DType dtype = sketch->self->dtype;
    const Param *params = OPS[op].params;
    bool scalar = params[1].kind == PARAM_OPERAND && chance(builder, 40);
    sketch->args[1] = scalar ? scalar_for(builder, dtype, role_of_second(op))
                             : other_tensor(builder, sketch, role_of_second(op));
    if (!sketch->in_place && (!scalar || params[0].kind == PARAM_OPERAND) && chance(builder, 20)) {
        sketch->args[0] = sketch->args[1];
        sketch->args[1] = sketch->self->expr;
    } else if ((op == OP_ADD || op == OP_SUB) && chance(builder, 10)) {
        sketch->args[2] = draw_literal(builder, dtype, ROLE_DATA);
    } else if (op == OP_DIV && chance(builder, 50)) {
        sketch->args[2] = expr_word(builder->arena, chance(builder, 50) ? "floor" : "trunc");
    }
}

void complete_clamp(Builder *builder, Sketch *sketch) {
    bool tensors = chance(builder, 30);
    int given = 1 + below(builder, 3);
    for (int side = 0; side < 2; side++)
        if (given >> side & 1)
            sketch->args[1 + side] = tensors ? other_tensor(builder, sketch, ROLE_DATA)
                                             : scalar_for(builder, sketch->self->dtype, ROLE_DATA);
}

void complete_round(Builder *builder, Sketch *sketch) {
    if (dtype_is_float(sketch->self->dtype) && chance(builder, 20))
        sketch->args[1] = int_literal(builder, below(builder, 4) - 1);
}

static void complete_result_dtype(Builder *builder, Sketch *sketch) {
    int last = OPS[sketch->op].param_count - 1;
    DTypeSet dtypes = sketch->op == OP_MEAN || sketch->op == OP_SOFTMAX ? FLOATS : ALL_DTYPES;
    bool must_convert = !(dtypes & dtype_bit(sketch->self->dtype));
    if (OPS[sketch->op].params[last].kind == PARAM_DTYPE && (must_convert || chance(builder, 15)))
        sketch->args[last] = expr_dtype(builder->arena, draw_any_dtype(builder, dtypes));
}

void complete_reduction(Builder *builder, Sketch *sketch) {
    const OpInfo *info = &OPS[sketch->op];
    int rank = sketch->self->form.rank;
    if (chance(builder, 75)) {
        int count = 1 + (chance(builder, 30) ? draw_axis(builder, rank) : 0);
        const Expr *dims = dim_list(builder, count, rank);
        sketch->args[1] = info->params[1].kind == PARAM_DIMS ? dims : dims->children[0];
    }
    if (info->param_count > 2 && (sketch->args[1] || sketch->op != OP_PROD) && chance(builder, 40))
        sketch->args[2] = expr_bool(builder->arena, chance(builder, 85));
    complete_result_dtype(builder, sketch);
}

void complete_scan(Builder *builder, Sketch *sketch) {
    sketch->args[1] = dim_list(builder, 1, sketch->self->form.rank)->children[0];
    complete_result_dtype(builder, sketch);
}

void complete_matmul(Builder *builder, Sketch *sketch) {
    const Operand *self = sketch->self;
    int rank = self->form.rank;
    bool self_first = chance(builder, 70);
    Extent inner = self->form.dims[self_first || rank == 1 ? rank - 1 : rank - 2];
    Form other = {1, {inner}};
    if (chance(builder, 75)) {
        Form batch = form_part(&self->form, 0, rank > 2 ? rank - 2 : 0);
        other = draw_form_fitting(builder, FIT_BROADCAST, &batch);
        form_insert(&other, other.rank, inner);
        form_insert(&other, other.rank - !self_first, draw_size_beside(builder, &other));
    }
    sketch->args[!self_first] = self->expr;
    sketch->args[self_first] =
        operand_fitting(builder, dtype_bit(self->dtype), FIT_EXACT, &other, ROLE_DATA, self)->expr;
}

// The reference refuses the indices of an unstable sort that meets a tie, so those are tried
// seldom.
void complete_sort(Builder *builder, Sketch *sketch) {
    if (chance(builder, 70))
        sketch->args[SORT_DIM] = dim_list(builder, 1, sketch->self->form.rank)->children[0];
    if (chance(builder, 55))
        sketch->args[SORT_DESCENDING] = expr_bool(builder->arena, chance(builder, 85));
    if (chance(builder, sketch->op == OP_SORT ? 75 : 90))
        sketch->args[SORT_STABLE] = expr_bool(builder->arena, chance(builder, 95));
}
