#include "generators/reduce/calls.h"

#include <string.h>

const Expr *plain_call(Arena *arena, OpId op, const Expr *const *arguments) {
    bool is_syntax = op == OP_GETITEM || op == OP_SETITEM;
    const Expr *call =
        expr_call(arena, op, is_syntax ? SPELL_SYMBOL : SPELL_METHOD, false, arguments);
    return expr_call(arena, op, canonical_spelling(call, false), false, arguments);
}

const Expr *argument_named(const Expr *call, const char *name) {
    for (int slot = 0; slot < call->count; slot++)
        if (strcmp(OPS[call->op].params[slot].name, name) == 0)
            return call->children[slot];
    return NULL;
}

// `[:, :, item]`, or `[..., item, :]` for a negative dim; NULL unless the dim is a literal.
static const Expr *index_along(Arena *arena, const Expr *dim, const Expr *item) {
    int64_t axis = dim ? dim->integer : 0;
    if ((dim && dim->kind != EXPR_LITERAL) || axis >= MAX_RANK || axis < -MAX_RANK)
        return NULL;
    const Expr *items[MAX_RANK + 1];
    int count = (int)(axis < 0 ? 1 - axis : 1 + axis);
    for (int i = 0; i < count; i++)
        items[i] = expr_slice(arena, NULL, NULL, NULL);
    if (axis < 0)
        items[0] = expr_ellipsis(arena);
    items[axis < 0 ? 1 : axis] = item;
    return expr_list(arena, items, count);
}

static const Expr *narrow_slice(Arena *arena, const Expr *start, const Expr *length) {
    int64_t stop;
    if (start->kind != EXPR_LITERAL || length->kind != EXPR_LITERAL ||
        __builtin_add_overflow(start->integer, length->integer, &stop))
        return expr_slice(arena, start,
                          expr_call(arena, OP_ADD, SPELL_SYMBOL, false, ARGUMENTS(start, length)),
                          NULL);
    return expr_slice(arena, start, stop == 0 && start->integer < 0 ? NULL : expr_int(arena, stop),
                      NULL);
}

const Expr *index_of(Arena *arena, const Expr *call) {
    const Expr *const *arguments = call->children, *dim = argument_named(call, "dim");
    switch (call->op) {
    case OP_NARROW:
        return index_along(arena, dim, narrow_slice(arena, arguments[2], arguments[3]));
    case OP_SLICE_SCATTER:
        return index_along(arena, dim, expr_slice(arena, arguments[3], arguments[4], arguments[5]));
    case OP_SELECT:
    case OP_SELECT_SCATTER:
    case OP_INDEX_SELECT:
        return index_along(arena, dim, argument_named(call, "index"));
    case OP_MASKED_SELECT:
    case OP_MASKED_FILL:
    case OP_MASKED_SCATTER:
        return expr_list(arena, &arguments[1], 1);
    case OP_INDEX_PUT:
        return arguments[1]->kind == EXPR_LIST ? arguments[1] : NULL;
    default:
        return NULL;
    }
}

const Expr *stored_value(const Expr *call) {
    static const char *const NAMES[] = {"src", "source", "values", "value", "other"};
    const Expr *value = NULL;
    for (int i = 0; !value && i < COUNT_OF(NAMES); i++)
        value = argument_named(call, NAMES[i]);
    return value;
}

const Expr *call_as_operator(Arena *arena, const Expr *call, OpId op) {
    const Expr *arguments[MAX_PARAMS] = {0};
    for (int slot = 0; slot < OPS[op].param_count; slot++) {
        const Param *param = &OPS[op].params[slot];
        const Expr *argument = argument_named(call, param->name);
        if (!argument && !param->optional)
            return NULL;
        bool needs_list = argument && param->kind == PARAM_DIMS && argument->type != TYPE_LIST;
        arguments[slot] = needs_list ? expr_list(arena, &argument, 1) : argument;
    }
    return plain_call(arena, op, arguments);
}
