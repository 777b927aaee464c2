// Tuples: joining them, picking an item or a part, and unpacking.
#include "corpus/case/parser_state.h"

Type list_item_type(const Parser *parser, const Expr *list) {
    list = look_through_name(parser, list);
    if (list->kind == EXPR_CALL)
        return OPS[list->op].returns == RETURNS_SIZES ? TYPE_INT : TYPE_TENSOR;
    return list->count ? list->children[0]->type : TYPE_NONE;
}

int list_length(const Parser *parser, const Expr *list) {
    list = look_through_name(parser, list);
    if (list->kind != EXPR_CALL)
        return list->count;
    for (int slot = 0; OPS[list->op].group == GROUP_FOREACH && slot < list->count; slot++)
        if (OPS[list->op].params[slot].kind == PARAM_TENSORS)
            return list_length(parser, list->children[slot]);
    if (expr_calls(list, "broadcast_tensors") || expr_calls(list, "meshgrid"))
        return list_length(parser, list->children[0]);
    bool is_split = expr_calls(list, "split") || expr_calls(list, "split_with_sizes");
    if (is_split && list->children[1]->type == TYPE_LIST)
        return list_length(parser, list->children[1]);
    if (expr_calls(list, "grad"))
        return list_length(parser, list->children[op_param_named(list->op, "inputs")]);
    return expr_result_count(list) ? expr_result_count(list) : -1;
}

bool list_is_alike(const Parser *parser, const Expr *list) {
    Type type = list_item_type(parser, list);
    const Expr *written = look_through_name(parser, list);
    bool alike = type == TYPE_TENSOR || type == TYPE_INT;
    for (int i = 0; written->kind == EXPR_LIST && i < written->count; i++)
        alike &= written->children[i]->type == type;
    return alike;
}

bool list_is_literal(const Expr *list) {
    bool is_literal = list->kind == EXPR_LIST;
    for (int i = 0; i < list->count && is_literal; i++)
        is_literal = list->children[i]->kind == EXPR_LITERAL;
    return is_literal;
}

const Expr *as_tuple(Parser *parser, const char *place, const Expr *value) {
    if (value->type == TYPE_LIST)
        return value;
    if (value->type != TYPE_TENSOR)
        return lexer_fail(&parser->lexer, place, "only a tuple or a tensor can be unpacked");
    WrittenCall call = call_named("unbind", place, SPELL_METHOD, value);
    return bind_call(parser, &call);
}

// Only a call can stand for an item, so any other list is wrapped in one that prints as nothing.
static const Expr *as_call(Parser *parser, const char *place, const Expr *list) {
    if (list->kind == EXPR_CALL)
        return list;
    if (!list_is_alike(parser, list))
        return lexer_fail(&parser->lexer, place,
                          "only a list of tensors, or one of integers, can be taken apart");
    return symbol_call(parser, place, "_items", ARGUMENTS(list));
}

const Expr *join_lists(Parser *parser, const char *place, const Expr *a, const Expr *b) {
    if (a->kind != EXPR_LIST || b->kind != EXPR_LIST)
        return symbol_call(parser, place, "_joined", ARGUMENTS(a, b));
    const Expr **items = ARENA_ARRAY(parser->arena, const Expr *, a->count + b->count);
    for (int i = 0; i < a->count + b->count; i++)
        items[i] = i < a->count ? a->children[i] : b->children[i - a->count];
    return expr_list(parser->arena, items, a->count + b->count);
}

const Expr *repeat_list(Parser *parser, const char *place, const Expr *list, const Expr *times) {
    bool is_written = list->kind == EXPR_LIST && times->kind == EXPR_LITERAL &&
                      times->integer <= MAX_NESTING && list->count == 1;
    if (!is_written || list_is_alike(parser, list) || !is_constant(parser, list) ||
        list_item_type(parser, list) == TYPE_LIST)
        return symbol_call(parser, place, "_repeated", ARGUMENTS(list, times));
    int count = times->integer < 0 ? 0 : (int)times->integer;
    const Expr **items = ARENA_ARRAY(parser->arena, const Expr *, count);
    for (int i = 0; i < count; i++)
        items[i] = list->children[0];
    return expr_list(parser->arena, items, count);
}

const Expr *part_of_list(Parser *parser, const char *place, const Expr *list, const Expr *slice) {
    return symbol_call(parser, place, "_part",
                       ARGUMENTS(list, slice->children[0], slice->children[1], slice->children[2]));
}

const Expr *list_of_arguments(Parser *parser, const Argument *arguments, int count) {
    const Expr **items = ARENA_ARRAY(parser->arena, const Expr *, count), *whole = NULL;
    for (int first = 0, end; first < count; first = end) {
        for (end = first; end < count && !arguments[end].starred; end++)
            items[end] = arguments[end].value;
        const Expr *part = end > first ? expr_list(parser->arena, items + first, end - first)
                                       : arguments[end++].value;
        part = as_tuple(parser, arguments[first].place, part);
        if (!part)
            return NULL;
        whole = whole ? join_lists(parser, arguments[first].place, whole, part) : part;
        if (!whole)
            return NULL;
    }
    return whole ? whole : expr_list(parser->arena, items, 0);
}

const Expr *pick_item(Parser *parser, const char *place, const Expr *list, const Expr *position) {
    position = look_through_name(parser, position);
    if (position->kind != EXPR_LITERAL || position->type != TYPE_INT)
        return lexer_fail(&parser->lexer, place,
                          "an item of a tuple is picked by a literal integer");
    int length = list_length(parser, list), limit = length < 0 ? MAX_ITEMS : length;
    if (position->integer < -limit || position->integer >= limit)
        return lexer_fail(&parser->lexer, place, "this tuple has %s%d items",
                          length < 0 ? "at most " : "", limit);
    int result = (int)position->integer;
    const Expr *written = look_through_name(parser, list);
    if (list_is_literal(written) && !list_is_alike(parser, list))
        return written->children[result < 0 ? result + length : result];
    const Expr *call = as_call(parser, place, list);
    return call ? expr_picking(parser->arena, call,
                               result < 0 && length > 0 ? result + length : result, 0)
                : NULL;
}

const Expr *pick_field(Parser *parser, Token name, const Expr *list) {
    const Expr *call = look_through_name(parser, list);
    if (expr_calls(call, "aminmax") && (token_is(name, "min") || token_is(name, "max")))
        return pick_item(parser, name.start, list, expr_int(parser->arena, token_is(name, "max")));
    if (token_is(name, "append") || token_is(name, "extend"))
        return lexer_fail(&parser->lexer, name.start, "a list never changes: write a = a + [x]");
    if (call->kind != EXPR_CALL || OPS[call->op].returns != RETURNS_PAIR)
        return lexer_fail(&parser->lexer, name.start,
                          "this is a tuple, not a tensor: pick an item with [0], or unpack it");
    if (!token_is(name, "values") && !token_is(name, "indices"))
        return lexer_fail(&parser->lexer, name.start,
                          "expected 'values' or 'indices' of the pair that %s gives",
                          OPS[call->op].name);
    return pick_item(parser, name.start, list, expr_int(parser->arena, token_is(name, "indices")));
}

const Expr **unpack_items(Parser *parser, const char *place, const Expr *list, int count) {
    int length = list_length(parser, list);
    if (length >= 0 && length != count)
        return lexer_fail(&parser->lexer, place, "this tuple has %d items, not %d", length, count);
    // The reducer may keep one item alone, which would repeat or lose the write.
    for (int i = 0; i < list->count; i++)
        if (expr_writes(list->children[i]))
            return lexer_fail(
                &parser->lexer, place,
                "an in-place call stands among what is unpacked; give it a statement of its own");
    const Expr *call = as_call(parser, place, list);
    const Expr **items = ARENA_ARRAY(parser->arena, const Expr *, count);
    for (int i = 0; call && i < count; i++)
        items[i] = expr_picking(parser->arena, call, i, count);
    return call ? items : NULL;
}
