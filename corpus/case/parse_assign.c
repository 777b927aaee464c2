// Assignments. The value comes first, as in Python, and then each target from left to right.
#include "corpus/case/parser_state.h"

static bool assign(Parser *parser, const Expr *value);

// Moves to the next such token outside brackets. False at the end of the line or of the bracket.
static bool skip_to(Lexer *lexer, const char *symbol, const char *other) {
    for (int depth = 0; lexer->token.kind != TOKEN_END; lexer_take(lexer)) {
        if (!depth && (token_is(lexer->token, symbol) || token_is(lexer->token, other)))
            return true;
        depth += token_is(lexer->token, "(") + token_is(lexer->token, "[") -
                 token_is(lexer->token, ")") - token_is(lexer->token, "]");
        if (depth < 0)
            break;
    }
    return false;
}

bool is_assignment(const Parser *parser) {
    Lexer ahead = parser->lexer;
    return skip_to(&ahead, "=", "=");
}

const Expr *evaluated_once(Parser *parser, const char *name, const Expr *value) {
    if (!value || value->kind == EXPR_LITERAL)
        return value;
    const char *unused = name;
    for (int number = parser->program->variable_count;
         name_table_get(&parser->scope, unused) >= 0 || strstr(parser->lexer.line, unused);
         number++)
        unused = arena_printf(parser->arena, "%s%d", name, number);
    add_statement(parser, unused, value);
    return expr_variable(parser->arena, parser->program->variable_count - 1, value->type);
}

const Expr *made_once(Parser *parser, const Expr *list) {
    bool writes =
        list->kind == EXPR_CALL && list->type == TYPE_LIST && OPS[list->op].forms & FORM_MUTATES;
    return writes ? evaluated_once(parser, "items", list) : list;
}

const Expr *parse_value(Parser *parser) {
    const Expr *first = parse_expression(parser), **items = NULL;
    if (!first || !token_is(parser->lexer.token, ","))
        return first;
    int count = 0;
    ARENA_PUSH(parser->arena, items, count, first);
    while (lexer_accept(&parser->lexer, ",") && parser->lexer.token.kind != TOKEN_END) {
        const Expr *item = parse_expression(parser);
        ARENA_PUSH(parser->arena, items, count, item);
    }
    parser->last_tuple = parser->lexer.failed ? NULL : expr_list(parser->arena, items, count);
    return parser->last_tuple;
}

static bool at_plain_name(const Lexer *lexer) {
    Token next = lexer_peek(lexer);
    return lexer->token.kind == TOKEN_NAME && !token_is(next, "[") && !token_is(next, ".") &&
           !token_is(next, "(");
}

static bool at_end_of_targets(const Lexer *lexer) {
    return token_is(lexer->token, "=") || token_is(lexer->token, ")") ||
           token_is(lexer->token, "]");
}

typedef struct {
    int count, star; // the position of `*rest`, or -1
    bool are_names, has_comma;
} Targets;

static Targets count_targets(Lexer ahead) {
    Targets targets = {.star = -1, .are_names = true};
    for (bool more = true; more && !at_end_of_targets(&ahead); targets.count++) {
        targets.star = token_is(ahead.token, "*") ? targets.count : targets.star;
        targets.are_names &= at_plain_name(&ahead);
        more = skip_to(&ahead, ",", "=") && lexer_accept(&ahead, ",");
        targets.has_comma |= more;
    }
    return targets;
}

static const Expr **items_around_star(Parser *parser, const char *place, const Expr *list,
                                      Targets targets) {
    Arena *arena = parser->arena;
    const Expr **items = ARENA_ARRAY(arena, const Expr *, targets.count);
    list = evaluated_once(parser, "items", list);
    int after = targets.count - targets.star - 1;
    const Expr *rest = expr_slice(arena, expr_int(arena, targets.star),
                                  after ? expr_int(arena, -after) : NULL, NULL);
    for (int i = 0; i < targets.count; i++)
        items[i] = i == targets.star
                       ? part_of_list(parser, place, list, rest)
                       : pick_item(parser, place, list,
                                   expr_int(arena, i < targets.star ? i : i - targets.count));
    return parser->lexer.failed ? NULL : items;
}

// Plain names get a statement for each item, and the printer joins them again.
static const Expr **items_for(Parser *parser, const char *place, const Expr *list,
                              Targets targets) {
    if (targets.count > MAX_ITEMS)
        return lexer_fail(&parser->lexer, place, "more targets than the limit of %d", MAX_ITEMS);
    list = as_tuple(parser, place, list);
    if (!list || targets.star >= 0)
        return list ? items_around_star(parser, place, list, targets) : NULL;
    const Expr *written = look_through_name(parser, list);
    bool is_mixed = written->kind == EXPR_LIST && written->count == targets.count &&
                    !list_is_alike(parser, list) && (written == list || list_is_literal(written));
    const Expr **items = is_mixed
                             ? arena_copy(parser->arena, written->children,
                                          sizeof(const Expr *) * (size_t)written->count)
                             : unpack_items(parser, place, made_once(parser, list), targets.count);
    for (int i = 0; items && (is_mixed || !targets.are_names) && i < targets.count; i++)
        items[i] = evaluated_once(parser, "item", items[i]);
    return items;
}

static bool assign_each(Parser *parser, const Expr *value, bool is_list) {
    Lexer *lexer = &parser->lexer;
    Targets targets = count_targets(*lexer);
    if (!targets.has_comma && !is_list)
        return assign(parser, value);
    const Expr **items = items_for(parser, lexer->token.start, value, targets);
    for (int i = 0; items && i < targets.count; i++) {
        if (token_is(lexer->token, "*") && i != targets.star)
            lexer_fail(lexer, lexer->token.start, "an assignment has at most one starred name");
        lexer_accept(lexer, "*");
        if (!assign(parser, items[i]))
            return false;
        if (!at_end_of_targets(lexer))
            lexer_expect(lexer, ",");
    }
    return items && !lexer->failed;
}

static bool assign_requires_grad(Parser *parser, const Expr *value) {
    Lexer *lexer = &parser->lexer;
    const Expr *tensor = parse_name(parser, lexer_take(lexer));
    Token name;
    if (!tensor || !take_attribute(lexer, &name))
        return false;
    WrittenCall call = call_named("requires_grad_", name.start, SPELL_METHOD, tensor);
    call.count = 1;
    call.arguments = &(Argument){value, name.start};
    return add_statement(parser, NULL, bind_call(parser, &call));
}

static bool assign_to_index(Parser *parser, const Expr *value) {
    const char *place = parser->lexer.token.start;
    const Expr *target = parse_expression(parser);
    if (target && !expr_is_call(target, OP_GETITEM))
        lexer_fail(&parser->lexer, place, "only a name or an indexed tensor can be assigned to");
    if (!target || parser->lexer.failed ||
        !bind_argument(parser, place, "a stored value", PARAM_OPERAND, value))
        return false;
    return add_statement(parser, NULL,
                         make_call(parser, place, OP_SETITEM, SPELL_SYMBOL, true,
                                   ARGUMENTS(value, target->children[0], target->children[1])));
}

// `(x + 1)[0] = 0` begins as `(a, b) = ...` does.
static bool at_bracketed_targets(Lexer ahead) {
    if (!lexer_accept(&ahead, "(") && !lexer_accept(&ahead, "["))
        return false;
    skip_to(&ahead, "=", "=");
    lexer_take(&ahead);
    return at_end_of_targets(&ahead) || token_is(ahead.token, ",");
}

static bool assign(Parser *parser, const Expr *value) {
    Lexer *lexer = &parser->lexer, ahead = *lexer;
    if (at_bracketed_targets(ahead)) {
        bool is_list = token_is(lexer_take(lexer), "[");
        return assign_each(parser, value, is_list) && lexer_expect(lexer, is_list ? "]" : ")");
    }
    if (at_plain_name(lexer)) {
        Token name = lexer_take(lexer);
        if (token_is(lexer->token, ":")) // an annotation
            skip_to(lexer, "=", "=");
        return check_new_name(parser, name) &&
               add_statement(parser, token_text(parser->arena, name), value);
    }
    if (lexer_take(&ahead).kind == TOKEN_NAME && lexer_accept(&ahead, ".") &&
        token_is(ahead.token, "requires_grad"))
        return assign_requires_grad(parser, value);
    return assign_to_index(parser, value);
}

bool parse_assignment(Parser *parser) {
    Lexer *lexer = &parser->lexer, targets = *lexer;
    int count = 0;
    for (Lexer ahead = *lexer; skip_to(&ahead, "=", "="); count++) {
        lexer_take(&ahead);
        *lexer = ahead;
    }
    const Expr *value = parse_value(parser);
    if (!value || !lexer_expect_end(lexer))
        return false;
    value = count > 1 ? evaluated_once(parser, "value", value) : value;
    Lexer end = *lexer;
    *lexer = targets;
    for (int i = 0; i < count; i++)
        if (!assign_each(parser, value, false) || !lexer_expect(lexer, "="))
            return false;
    *lexer = end;
    return true;
}
