// Steps that put a plainer operator in the place of another, so that a failure which many
// operators can show ends with the same one.
#include "generators/reduce/calls.h"

typedef struct {
    OpId op, plainer; // takes the arguments that have the same names
} Sibling;

static const Sibling SIBLINGS[] = {
    {OP_EQ, OP_GT},
    {OP_NE, OP_GT},
    {OP_LT, OP_GT},
    {OP_LE, OP_GT},
    {OP_GE, OP_GT},
    {OP_ONES, OP_ZEROS},
    {OP_FULL, OP_ZEROS},
    {OP_NEW_ZEROS, OP_ZEROS},
    {OP_NEW_ONES, OP_ZEROS},
    {OP_NEW_FULL, OP_ZEROS},
    {OP_COUNT_NONZERO, OP_SUM},
    {OP_STACK, OP_CAT},
    {OP_TRIU, OP_TRIL},
    {OP_MINIMUM, OP_MAXIMUM},
    {OP_AMIN, OP_AMAX},
    {OP_ARGMIN, OP_ARGMAX},

    {OP_ALL, OP_ANY},
    {OP_DIV, OP_FLOOR_DIVIDE},
    {OP_REMAINDER, OP_FLOOR_DIVIDE},
    {OP_BITWISE_OR, OP_BITWISE_AND},
    {OP_BITWISE_XOR, OP_BITWISE_AND},
    {OP_LOGICAL_AND, OP_BITWISE_AND},
    {OP_LOGICAL_OR, OP_BITWISE_AND},
    {OP_LOGICAL_XOR, OP_BITWISE_AND},
};

static const struct {
    OpId op;
    DType dtype;
} CASTS[] = {{OP_BOOL, DTYPE_BOOL},     {OP_INT, DTYPE_INT32},    {OP_LONG, DTYPE_INT64},
             {OP_FLOAT, DTYPE_FLOAT32}, {OP_HALF, DTYPE_FLOAT16}, {OP_DOUBLE, DTYPE_FLOAT64}};

static bool try_call(Reducer *reducer, const Site *site, OpId op, const Expr *const *arguments) {
    return reducer_try_at(reducer, site, plain_call(reducer->drafts, op, arguments));
}

static bool try_operator(Reducer *reducer, const Site *site, OpId op) {
    const Expr *call = call_as_operator(reducer->drafts, site->expr, op);
    return call && reducer_try_at(reducer, site, call);
}

// A compiler may see through `x[:]`, but less often through the other two.
static bool try_views(Reducer *reducer, const Site *site, const Expr *input) {
    Arena *arena = reducer->drafts;
    const Expr *items[] = {expr_slice(arena, NULL, NULL, NULL),
                           expr_slice(arena, expr_int(arena, 0), NULL, NULL), expr_none(arena)};
    for (int i = 0; i < COUNT_OF(items); i++)
        if (try_call(reducer, site, OP_GETITEM, ARGUMENTS(input, expr_list(arena, &items[i], 1))))
            return true;
    return false;
}

// For a failure in how two tensors are brought together, whatever is then done with them.
static bool try_sums(Reducer *reducer, const Site *site) {
    const Expr *call = site->expr;
    for (int a = 0; a < call->count; a++) {
        for (int b = a + 1; b < call->count; b++) {
            const Expr *left = call->children[a], *right = call->children[b];
            if (left && right && left->type == TYPE_TENSOR && right->type == TYPE_TENSOR &&
                try_call(reducer, site, OP_ADD, ARGUMENTS(left, right)))
                return true;
        }
    }
    return false;
}

// The plainest that does the same kind of work: copying, viewing, computing, reducing.
static bool try_typical(Reducer *reducer, const Site *site, const Expr *input) {
    Arena *arena = reducer->drafts;
    if (site->expr->op == OP_VIEW_DTYPE && try_views(reducer, site, input))
        return true;
    switch (OPS[site->expr->op].group) {
    case GROUP_ARRANGE:
        return try_views(reducer, site, input);
    case GROUP_CAST:
    case GROUP_ARITHMETIC:
    case GROUP_LOGIC:
        return try_operator(reducer, site, OP_ADD) ||
               try_call(reducer, site, OP_ADD, ARGUMENTS(input, expr_int(arena, 1)));
    case GROUP_REDUCE:
        return try_operator(reducer, site, OP_SUM);
    default:
        return false;
    }
}

bool use_synonym(Reducer *reducer, const Site *site) {
    const Expr *call = site->expr;
    Arena *arena = reducer->drafts;
    if (call->kind != EXPR_CALL || call->in_place || call->type != TYPE_TENSOR)
        return false;
    const Expr *input = call->children[call_target(call)];
    if (!input || input->type != TYPE_TENSOR)
        return false;
    const Expr *rounding = argument_named(call, "rounding_mode");
    if (call->op == OP_DIV && rounding && rounding->type == TYPE_WORD &&
        rounding->kind == EXPR_LITERAL && word_is(rounding->word, "floor"))
        return try_operator(reducer, site, OP_FLOOR_DIVIDE);
    if (call->op == OP_ARGSORT)
        return reducer_try_at(reducer, site,
                              expr_picking(arena, call_as_operator(arena, call, OP_SORT), 1, 0));
    const Expr *index = index_of(arena, call), *value = stored_value(call);
    if (index)
        return value ? try_store(reducer, site, input, index, value)
                     : try_call(reducer, site, OP_GETITEM, ARGUMENTS(input, index));
    for (int i = 0; i < COUNT_OF(CASTS); i++)
        if (CASTS[i].op == call->op)
            return try_call(reducer, site, OP_TO,
                            ARGUMENTS(input, expr_dtype(arena, CASTS[i].dtype)));
    if (call->op == OP_T || call->op == OP_PERMUTE)
        return try_call(reducer, site, OP_TRANSPOSE,
                        ARGUMENTS(input, expr_int(arena, 0), expr_int(arena, 1)));
    return call->op == OP_VIEW && try_call(reducer, site, OP_RESHAPE, call->children);
}

static bool try_clones(Reducer *reducer, const Site *site, const Expr *holder) {
    for (int slot = 0; slot < holder->count; slot++) {
        const Expr *operand = holder->children[slot];
        if (operand && operand->kind == EXPR_LIST && try_clones(reducer, site, operand))
            return true;
        if (operand && operand->type == TYPE_TENSOR &&
            reducer_try_at(reducer, site, expr_clone(reducer->drafts, operand)))
            return true;
    }
    return false;
}

// For a failure in a conversion that the call makes without saying so.
static bool try_conversions(Reducer *reducer, const Site *site, const Expr *holder) {
    for (int slot = 0; slot < holder->count; slot++) {
        const Expr *operand = holder->children[slot];
        if (operand && operand->kind == EXPR_LIST && try_conversions(reducer, site, operand))
            return true;
        for (int i = 0; operand && operand->type == TYPE_TENSOR && i < CANONICAL_DTYPES; i++)
            if (try_call(reducer, site, OP_TO,
                         ARGUMENTS(operand, expr_dtype(reducer->drafts, DTYPES_BY_COST[i]))))
                return true;
    }
    return false;
}

bool simplify_operator(Reducer *reducer, const Site *site) {
    const Expr *call = site->expr;
    if (call->kind != EXPR_CALL || call->in_place)
        return false;
    if (call->op == OP_NUMEL) {
        const Expr *const *first_size = ARGUMENTS(call->children[0], expr_int(reducer->drafts, 0));
        return try_call(reducer, site, OP_SIZE, first_size);
    }
    if (call->type != TYPE_TENSOR)
        return false;
    const Expr *input = call->children[call_target(call)];
    if (try_clones(reducer, site, call) || try_sums(reducer, site) ||
        (input && input->type == TYPE_TENSOR && try_typical(reducer, site, input)))
        return true;
    for (int i = 0; i < COUNT_OF(SIBLINGS); i++)
        if (SIBLINGS[i].op == call->op && try_operator(reducer, site, SIBLINGS[i].plainer))
            return true;
    return try_conversions(reducer, site, call);
}
