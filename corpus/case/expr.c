#include "corpus/case/expr.h"

#include <math.h>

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

const Expr *expr_word(Arena *arena, const char *word) {
    return keep(arena, (Expr){EXPR_LITERAL, TYPE_WORD, .word = word});
}

bool word_is_memory_format(const char *word) {
    return word_is(word, "torch.contiguous_format") || word_is(word, "torch.preserve_format") ||
           word_is(word, "torch.channels_last") || word_is(word, "torch.channels_last_3d");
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

Type python_result_type(OpId op, Type left, Type right, bool right_is_negative) {
    Level level = OP_SYMBOLS[op].level;
    if (level == LEVEL_COMPARISON)
        return TYPE_BOOL;
    if (op == OP_DIV || left == TYPE_FLOAT || right == TYPE_FLOAT ||
        (op == OP_POW && right_is_negative))
        return TYPE_FLOAT;
    bool bitwise = level == LEVEL_OR || level == LEVEL_XOR || level == LEVEL_AND;
    return bitwise && left == TYPE_BOOL && right == TYPE_BOOL ? TYPE_BOOL : TYPE_INT;
}

Type expr_type_in_run(const Expr *call, Type left, Type right) {
    return call->type == TYPE_INT && OP_SYMBOLS[call->op].symbol
               ? python_result_type(call->op, left, right, false)
               : call->type;
}

bool expr_is_tuple_syntax(const Expr *call) {
    return call->spelling == SPELL_SYMBOL && OPS[call->op].returns == RETURNS_SIZES;
}

int expr_result_count(const Expr *call) {
    const OpInfo *info = &OPS[call->op];
    int added = 0;
    for (int slot = 0; info->body && slot < call->count; slot++)
        added += info->params[slot].kind == PARAM_SWITCH && call->children[slot] &&
                 call->children[slot]->integer;
    return added ? 1 + added : info->result_count;
}

bool expr_gives_tuple(const Expr *call) {
    Returns returns = OPS[call->op].returns;
    return returns == RETURNS_TENSORS || returns == RETURNS_SIZES || expr_result_count(call) > 0;
}

static bool holds_float(const Expr *expr) {
    bool holds = expr->type == TYPE_FLOAT;
    for (int i = 0; expr->kind == EXPR_LIST && i < expr->count; i++)
        holds |= holds_float(expr->children[i]);
    return holds;
}

static Type number_type(const Expr *call) {
    for (int slot = 0; slot < call->count; slot++)
        if (call->children[slot] && holds_float(call->children[slot]))
            return TYPE_FLOAT;
    return TYPE_INT;
}

static Type symbol_type(const Expr *call) {
    const Expr *left = call->children[0], *right = call->count > 1 ? call->children[1] : NULL;
    if (left->type == TYPE_TENSOR || (right && right->type == TYPE_TENSOR))
        return TYPE_TENSOR;
    return python_result_type(call->op, left->type, right ? right->type : TYPE_NONE,
                              right && right->kind == EXPR_LITERAL && right->integer < 0);
}

static Type call_type(const Expr *call) {
    static const Type TYPES[] = {[RETURNS_SIZES] = TYPE_INT,
                                 [RETURNS_INT] = TYPE_INT,
                                 [RETURNS_FLOAT] = TYPE_FLOAT,
                                 [RETURNS_BOOL] = TYPE_BOOL,
                                 [RETURNS_DTYPE] = TYPE_DTYPE};
    Returns returns = OPS[call->op].returns;
    if (!call->picks && expr_gives_tuple(call))
        return TYPE_LIST;
    if (call->spelling == SPELL_SYMBOL && OP_SYMBOLS[call->op].symbol)
        return symbol_type(call);
    return returns == RETURNS_NUMBER ? number_type(call) : TYPES[returns];
}

const Expr *expr_with_children(Arena *arena, const Expr *expr, const Expr *const *children) {
    Expr copy = *expr;
    copy.children = arena_copy(arena, children, sizeof(const Expr *) * (size_t)expr->count);
    int deepest = 0;
    for (int i = 0; i < expr->count; i++)
        if (children[i] && children[i]->depth > deepest)
            deepest = children[i]->depth;
    copy.depth = deepest + (expr->kind == EXPR_CALL);
    if (expr->kind != EXPR_CALL)
        return keep(arena, copy);
    if (copy.picks && !expr_gives_tuple(&copy)) {
        copy.picks = false;
        copy.result = copy.unpacked = 0;
    }
    // What stood for a tensor still does when a switch makes it a tuple.
    copy.picks |= expr->type == TYPE_TENSOR && OPS[expr->op].returns != RETURNS_SIZES &&
                  expr_gives_tuple(&copy);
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

const Expr *expr_picking(Arena *arena, const Expr *call, int result, int unpacked) {
    Expr copy = *call;
    copy.picks = true;
    copy.result = result;
    // A part of an unpacking is printed as separate calls, so one that writes must be just that.
    copy.unpacked = OPS[call->op].forms & FORM_MUTATES ? 0 : unpacked;
    copy.type = call_type(&copy);
    return keep(arena, copy);
}

const Expr *expr_whole(Arena *arena, const Expr *call) {
    Expr copy = *call;
    copy.picks = false;
    copy.result = copy.unpacked = 0;
    copy.type = call_type(&copy);
    return keep(arena, copy);
}

const Expr *expr_of_schema(Arena *arena, const Expr *call, const struct Schema *schema) {
    Expr copy = *call;
    copy.schema = schema;
    return keep(arena, copy);
}

bool expr_calls(const Expr *expr, const char *name) {
    return expr->kind == EXPR_CALL && word_is(OPS[expr->op].name, name);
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
        return word_is(a->word, b->word);
    default:
        return true;
    }
}

bool expr_is_constant(const Expr *expr, VariableTest *is_constant, const void *context) {
    if (expr->kind == EXPR_VARIABLE)
        return is_constant(context, expr->variable);
    if (expr->kind == EXPR_CALL && OPS[expr->op].forms & FORM_CONSTANT)
        return true;
    for (int i = 0; i < expr->count; i++)
        if (expr->children[i] && !expr_is_constant(expr->children[i], is_constant, context))
            return false;
    return expr->type != TYPE_TENSOR;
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
        (a->op != b->op || a->spelling != b->spelling || a->in_place != b->in_place ||
         a->picks != b->picks || a->result != b->result))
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
    return expr->kind == EXPR_CALL && (expr->in_place || OPS[expr->op].forms & FORM_MUTATES);
}

bool expr_unpacks_after(const Expr *earlier, const Expr *later) {
    if (earlier->kind != EXPR_CALL || later->kind != EXPR_CALL || !later->unpacked ||
        later->unpacked != earlier->unpacked || later->result != earlier->result + 1)
        return false;
    Expr same_item = *later;
    same_item.result = earlier->result;
    return expr_equal(earlier, &same_item);
}
