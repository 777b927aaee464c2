#include "generators/generate/calls.h"

static bool has_options(OpId op, const Expr *const *arguments) {
    return OPS[op].param_count > 2 && arguments[2];
}

static Spelling draw_spelling(Builder *builder, OpId op, bool in_place,
                              const Expr *const *arguments) {
    unsigned forms = OPS[op].forms;
    bool has_symbol = OP_SYMBOLS[op].symbol && !has_options(op, arguments);
    bool on_tensor = arguments[op_self(op)] && arguments[op_self(op)]->type == TYPE_TENSOR;
    if (op == OP_GETITEM || op == OP_SETITEM || (has_symbol && !on_tensor))
        return SPELL_SYMBOL;
    if (in_place && has_symbol && op_has_update_symbol(op) && chance(builder, 50))
        return SPELL_SYMBOL;
    if (in_place && forms & FORM_IN_PLACE_ARGUMENT &&
        (!(forms & FORM_IN_PLACE) || chance(builder, 50)))
        return SPELL_FUNCTIONAL;
    int weights[SPELLING_COUNT];
    for (int spelling = 0; spelling < SPELLING_COUNT; spelling++)
        weights[spelling] = op_takes_spelling(op, (Spelling)spelling, in_place) ? 2 : 0;
    if (!on_tensor)
        weights[SPELL_METHOD] = 0;
    if (!in_place && (has_symbol || op == OP_SIZE || op == OP_SHAPE))
        weights[SPELL_SYMBOL] = 10;
    int spelling = random_weighted(builder->random, weights, SPELLING_COUNT);
    builder_require(builder, spelling >= 0);
    return (Spelling)spelling;
}

const Expr *call_of(Builder *builder, OpId op, bool in_place, const Expr *const *arguments) {
    builder_require(builder, builder_allows(builder, op));
    Spelling spelling = draw_spelling(builder, op, in_place, arguments);
    return expr_call(builder->arena, op, spelling, in_place, arguments);
}

const Operand *call_define(Builder *builder, OpId op, const Expr *const *arguments) {
    return builder_define(builder, call_of(builder, op, false, arguments));
}

int draw_axis(Builder *builder, int count) {
    return count > 0 ? below(builder, count) : 0;
}

const Expr *dim_literal(Builder *builder, int axis, int rank) {
    return int_literal(builder, chance(builder, 40) ? axis - (rank > 0 ? rank : 1) : axis);
}

const Expr *dim_list(Builder *builder, int count, int rank) {
    const Expr *dims[MAX_RANK] = {0};
    for (int axis = 0; axis < rank || axis < count; axis++) {
        int place = below(builder, axis + 1);
        dims[axis] = dims[place];
        dims[place] = dim_literal(builder, axis, rank);
    }
    return expr_list(builder->arena, dims, count);
}
