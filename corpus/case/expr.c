#include "corpus/case/expr.h"

#include <math.h>

const char *const WORDS[WORD_COUNT] = {"floor", "trunc", "constant"};

static const Expr *keep(Arena *arena, Expr expr) {
    return arena_copy(arena, &expr, sizeof expr);
}

const Expr *expr_bool(Arena *arena, bool value) {
    return keep(arena, (Expr){EXPR_LITERAL, TYPE_BOOL, .integer = value});
}

const Expr *expr_int(Arena *arena, int64_t value) {
    return keep(arena, (Expr){EXPR_LITERAL, TYPE_INT, .integer = value});
}

const Expr *expr_float(Arena *arena, double value) {
    return keep(arena, (Expr){EXPR_LITERAL, TYPE_FLOAT, .real = value});
}

const Expr *expr_dtype(Arena *arena, DType dtype) {
    return keep(arena, (Expr){EXPR_LITERAL, TYPE_DTYPE, .dtype = dtype});
}

const Expr *expr_word(Arena *arena, Word word) {
    return keep(arena, (Expr){EXPR_LITERAL, TYPE_WORD, .word = word});
}

const Expr *expr_none(Arena *arena) {
    return keep(arena, (Expr){EXPR_LITERAL, TYPE_NONE});
}

const Expr *expr_ellipsis(Arena *arena) {
    return keep(arena, (Expr){EXPR_LITERAL, TYPE_ELLIPSIS});
}

const Expr *expr_variable(Arena *arena, int variable, Type type) {
    return keep(arena, (Expr){EXPR_VARIABLE, type, .variable = variable});
}

static Type python_result_type(OpId op, const Expr *left, const Expr *right) {
    Level level = OP_SYMBOLS[op].level;
    if (level == LEVEL_COMPARISON)
        return TYPE_BOOL;
    if (op == OP_DIV || left->type == TYPE_FLOAT || (right && right->type == TYPE_FLOAT))
        return TYPE_FLOAT;
    if (!right)
        return TYPE_INT;
    if (op == OP_POW && right->kind == EXPR_LITERAL && right->integer < 0)
        return TYPE_FLOAT;
    bool bitwise = level == LEVEL_OR || level == LEVEL_XOR || level == LEVEL_AND;
    return bitwise && left->type == TYPE_BOOL && right->type == TYPE_BOOL ? TYPE_BOOL : TYPE_INT;
}

static Type call_type(const Expr *call) {
    if (OPS[call->op].group == GROUP_SCALAR)
        return call->op == OP_SHAPE ? TYPE_LIST : TYPE_INT;
    if (call->spelling != SPELL_SYMBOL || !OP_SYMBOLS[call->op].symbol)
        return TYPE_TENSOR;
    const Expr *left = call->children[0], *right = call->count > 1 ? call->children[1] : NULL;
    if (left->type == TYPE_TENSOR || (right && right->type == TYPE_TENSOR))
        return TYPE_TENSOR;
    return python_result_type(call->op, left, right);
}

const Expr *expr_with_children(Arena *arena, const Expr *expr, const Expr *const *children) {
    Expr copy = *expr;
    copy.children = arena_copy(arena, children, sizeof(const Expr *) * (size_t)expr->count);
    int deepest = 0;
    for (int i = 0; i < expr->count; i++)
        if (children[i] && children[i]->depth > deepest)
            deepest = children[i]->depth;
    copy.depth = deepest + (expr->kind == EXPR_CALL);
    if (expr->kind == EXPR_CALL)
        copy.type = call_type(&copy);
    return keep(arena, copy);
}

const Expr *expr_list(Arena *arena, const Expr *const *items, int count) {
    return expr_with_children(arena, &(Expr){EXPR_LIST, TYPE_LIST, .count = count}, items);
}

const Expr *expr_slice(Arena *arena, const Expr *start, const Expr *stop, const Expr *step) {
    return expr_with_children(arena, &(Expr){EXPR_SLICE, TYPE_SLICE, .count = 3},
                              ARGUMENTS(start, stop, step));
}

const Expr *expr_call(Arena *arena, OpId op, Spelling spelling, bool in_place,
                      const Expr *const *arguments) {
    Expr call = {EXPR_CALL, .count = OPS[op].param_count, .op = op, .spelling = spelling,
                 .in_place = in_place || OPS[op].forms & FORM_ALWAYS_WRITES};
    return expr_with_children(arena, &call, arguments);
}

const Expr *expr_sort_indices(Arena *arena, const Expr *values) {
    return expr_call(arena, OP_SORT_INDICES, values->spelling, false, values->children);
}

static bool literal_equal(const Expr *a, const Expr *b) {
    switch (a->type) {
    case TYPE_BOOL:
    case TYPE_INT:
        return a->integer == b->integer;
    case TYPE_FLOAT:
        return (isnan(a->real) && isnan(b->real)) ||
               (a->real == b->real && !signbit(a->real) == !signbit(b->real));
    case TYPE_DTYPE:
        return a->dtype == b->dtype;
    case TYPE_WORD:
        return a->word == b->word;
    default:
        return true;
    }
}

bool expr_equal(const Expr *a, const Expr *b) {
    if (!a || !b)
        return a == b;
    if (a->kind != b->kind || a->type != b->type || a->count != b->count)
        return false;
    if (a->kind == EXPR_LITERAL)
        return literal_equal(a, b);
    if (a->kind == EXPR_VARIABLE)
        return a->variable == b->variable;
    if (a->kind == EXPR_CALL &&
        (a->op != b->op || a->spelling != b->spelling || a->in_place != b->in_place))
        return false;
    for (int i = 0; i < a->count; i++)
        if (!expr_equal(a->children[i], b->children[i]))
            return false;
    return true;
}

bool expr_writes(const Expr *expr) {
    if (!expr)
        return false;
    for (int i = 0; i < expr->count; i++)
        if (expr_writes(expr->children[i]))
            return true;
    return expr->kind == EXPR_CALL && expr->in_place;
}

bool expr_are_sort_halves(const Expr *values, const Expr *indices) {
    if (!expr_is_call(values, OP_SORT) || !expr_is_call(indices, OP_SORT_INDICES))
        return false;
    Expr other_half = *values;
    other_half.op = OP_SORT_INDICES;
    return expr_equal(&other_half, indices) && !expr_writes(values);
}
