// Expressions, by recursive descent with Python's precedence. Read from parse_expression upwards.
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "corpus/case/parser_state.h"

typedef struct {
    int count;
    const Expr **items;
} Items;

static const Expr *parse_unary(Parser *parser);

// After an item: takes a comma, or else leaves the closing bracket for the caller.
static bool more_items(Parser *parser, const char *close) {
    return lexer_accept(&parser->lexer, ",") && !token_is(parser->lexer.token, close);
}

static const Expr *parse_list(Parser *parser, const char *close) {
    Lexer *lexer = &parser->lexer;
    Argument *items = NULL;
    int count = 0;
    for (bool more = !token_is(lexer->token, close); more; more = more_items(parser, close)) {
        Argument item = {.place = lexer->token.start, .starred = lexer_accept(lexer, "*")};
        item.value = parse_expression(parser);
        if (!item.value)
            return NULL;
        if (*close == ')' && count == 0 && !item.starred && lexer_accept(lexer, close))
            return item.value;
        if (!item.starred && item.value->type == TYPE_LIST && item.value->kind == EXPR_VARIABLE)
            return lexer_fail(lexer, item.place, "a named list cannot be an item of a list");
        ARENA_PUSH(parser->arena, items, count, item);
    }
    const Expr *result =
        lexer_expect(lexer, close) ? list_of_arguments(parser, items, count) : NULL;
    if (result && count == 1 && items->starred)
        result = join_lists(parser, items->place, result, expr_list(parser->arena, &result, 0));
    parser->last_tuple = *close == ')' && result && result->kind == EXPR_LIST ? result : NULL;
    return result;
}

static bool parse_argument(Parser *parser, WrittenCall *call) {
    Lexer *lexer = &parser->lexer;
    Argument argument = {.place = lexer->token.start};
    if (lexer->token.kind == TOKEN_NAME && token_is(lexer_peek(lexer), "=")) {
        argument.keyword = lexer_take(lexer);
        lexer_take(lexer);
    } else if (call->count && call->arguments[call->count - 1].keyword.kind != TOKEN_END) {
        lexer_fail(lexer, argument.place, "a positional argument follows a keyword argument");
    } else {
        argument.starred = lexer_accept(lexer, "*");
    }
    argument.value = parse_expression(parser);
    ARENA_PUSH(parser->arena, call->arguments, call->count, argument);
    return argument.value;
}

bool parse_arguments(Parser *parser, WrittenCall *call) {
    if (!lexer_expect(&parser->lexer, "("))
        return false;
    for (bool more = !token_is(parser->lexer.token, ")"); more; more = more_items(parser, ")"))
        if (!parse_argument(parser, call))
            return false;
    return lexer_expect(&parser->lexer, ")");
}

const Expr *parse_call(Parser *parser, Token name, Spelling spelling, const Expr *self) {
    WrittenCall call = {name, spelling, self};
    return check_call_name(parser, &call) && parse_arguments(parser, &call)
               ? bind_call(parser, &call)
               : NULL;
}

// A string is printed into Python source, so it holds nothing that could end it.
static const Expr *parse_word(Parser *parser, Token string) {
    const char *text = arena_string(parser->arena, string.start + 1, string.length - 2);
    for (const char *at = text; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("_ ,.:->", *at))
            return lexer_fail(&parser->lexer, string.start + 1 + (at - text),
                              "a string holds only letters, digits, spaces and _ , . : - >");
    if (word_is_memory_format(text))
        return lexer_fail(&parser->lexer, string.start, "a memory format takes no quotes");
    return expr_word(parser->arena, text);
}

const Expr *parse_name(Parser *parser, Token name) {
    if (token_is(name, "True") || token_is(name, "False"))
        return expr_bool(parser->arena, token_is(name, "True"));
    if (token_is(name, "None"))
        return expr_none(parser->arena);
    if (token_is(name, "torch") || token_is(name, "F"))
        return parse_module(parser, name);

    int variable = name_table_get(&parser->scope, token_text(parser->arena, name));
    if (variable >= 0)
        return expr_variable(parser->arena, variable, parser->bindings[variable].type);
    if (token_is(name, "Ellipsis"))
        return expr_ellipsis(parser->arena);
    if (token_is(parser->lexer.token, ".") && module_of_alias(name))
        return parse_module(parser, name);
    return parse_builtin(parser, name);
}

static const Expr *parse_atom(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    if (lexer_accept(lexer, "("))
        return parse_list(parser, ")");
    if (lexer_accept(lexer, "["))
        return parse_list(parser, "]");
    if (lexer_accept(lexer, "..."))
        return expr_ellipsis(parser->arena);
    if (lexer->token.kind == TOKEN_END || lexer->token.kind == TOKEN_SYMBOL)
        return lexer_fail_expected(lexer, "an expression");
    Token token = lexer_take(lexer);
    if (token.kind == TOKEN_NAME)
        return parse_name(parser, token);
    if (token.kind == TOKEN_STRING)
        return parse_word(parser, token);
    if (token.kind == TOKEN_FLOAT)
        return expr_float(parser->arena, token.real);
    if (token.magnitude > INT64_MAX)
        return lexer_fail(lexer, token.start, "this integer does not fit int64");
    return expr_int(parser->arena, (int64_t)token.magnitude);
}

static bool at_end_of_bound(const Lexer *lexer) {
    return token_is(lexer->token, ":") || token_is(lexer->token, ",") ||
           token_is(lexer->token, "]");
}

// An item of a subscript: an expression, or up to three bounds between colons.
static const Expr *parse_subscript_item(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    const Expr *bounds[3] = {0};
    for (int i = 0; i < 3 && (i == 0 || lexer_accept(lexer, ":")); i++) {
        if (i == 0 ? token_is(lexer->token, ":") : at_end_of_bound(lexer))
            continue;
        const char *place = lexer->token.start;
        const Expr *bound = parse_expression(parser);
        if (!bound || (i == 0 && !token_is(lexer->token, ":")))
            return bound;
        if (bound->type != TYPE_NONE)
            bounds[i] = bind_argument(parser, place, "a slice bound", PARAM_INT, bound);
    }
    return lexer->failed ? NULL : expr_slice(parser->arena, bounds[0], bounds[1], bounds[2]);
}

// PyTorch turns a bool or a list in an index into a tensor.
static const Expr *index_item(Parser *parser, const char *place, const Expr *item) {
    Type type = item->type;
    if (type == TYPE_TENSOR || type == TYPE_INT || type == TYPE_SLICE || type == TYPE_NONE ||
        type == TYPE_ELLIPSIS)
        return item;
    if (expr_calls(item, "range") && item->count == 1)
        return make_call(parser, place, OP_ARANGE, SPELL_FUNCTION, false,
                         ARGUMENTS(NULL, item->children[0]));
    if (type != TYPE_BOOL && look_through_name(parser, item)->kind != EXPR_LIST)
        return lexer_fail(&parser->lexer, place,
                          "an index is an integer, a slice, None, ... or a tensor");
    if (!bind_argument(parser, place, "a list in an index", PARAM_DATA, item))
        return NULL;
    bool empty = type == TYPE_LIST && look_through_name(parser, item)->count == 0;
    return make_call(parser, place, OP_TENSOR, SPELL_FUNCTION, false,
                     ARGUMENTS(item, empty ? expr_dtype(parser->arena, DTYPE_INT64) : NULL));
}

// One that is not written out here, such as `torch.where(mask)`. It stands for its items.
static bool is_tuple_of_tensors(Parser *parser, const Expr *item) {
    const Expr *list = look_through_name(parser, item);
    if (item->type != TYPE_LIST || item->kind == EXPR_LIST ||
        list_item_type(parser, item) != TYPE_TENSOR)
        return false;
    bool all = true;
    for (int i = 0; list->kind == EXPR_LIST && i < list->count; i++)
        all &= list->children[i]->type == TYPE_TENSOR;
    return all;
}

// Whatever its brackets, a list with None, `...` or a slice in it can only be the whole index.
static bool lists_axes(const Expr *list) {
    bool found = false;
    for (int i = 0; list->kind == EXPR_LIST && i < list->count; i++) {
        Type type = list->children[i]->type;
        found |= type == TYPE_NONE || type == TYPE_ELLIPSIS || type == TYPE_SLICE;
    }
    return found;
}

static const Expr *parse_index(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    const char *place = lexer->token.start;
    Items index = {0};
    bool sole = true;
    do {
        const Expr *item = parse_subscript_item(parser);
        if (!item)
            return NULL;
        ARENA_PUSH(parser->arena, index.items, index.count, item);
        sole &= !token_is(lexer->token, ",");
    } while (more_items(parser, "]"));
    const Expr *first = index.items[0];
    if (sole && is_tuple_of_tensors(parser, first))
        return lexer_expect(lexer, "]") ? first : NULL;
    if (sole && first->kind == EXPR_VARIABLE && parser->bindings[first->variable].is_tuple)
        return lexer_fail(lexer, place,
                          "a named tuple is an index only if it holds tensors: write its items");
    if (sole && (first == parser->last_tuple || lists_axes(first)))
        index = (Items){first->count, first->children};
    else if (sole && first->kind == EXPR_LIST && first->count &&
             first->children[0]->type == TYPE_LIST)
        return lexer_fail(lexer, place, "nested lists are ambiguous as an index: use torch.tensor");
    const Expr **items = ARENA_ARRAY(parser->arena, const Expr *, index.count);
    for (int i = 0; i < index.count; i++)
        items[i] = index_item(parser, place, index.items[i]);
    return lexer_expect(lexer, "]") ? expr_list(parser->arena, items, index.count) : NULL;
}

static const Expr *parse_subscript(Parser *parser, const char *place, const Expr *object) {
    if (object->type == TYPE_TENSOR) {
        const Expr *index = parse_index(parser);
        return index ? make_call(parser, place, OP_GETITEM, SPELL_SYMBOL, false,
                                 ARGUMENTS(object, index))
                     : NULL;
    }
    if (object->type != TYPE_LIST)
        return lexer_fail(&parser->lexer, place, "only a tensor or a tuple can be indexed");
    const Expr *dim = parse_subscript_item(parser);
    if (dim && dim->kind == EXPR_SLICE)
        return lexer_expect(&parser->lexer, "]") ? part_of_list(parser, place, object, dim) : NULL;
    if (!expr_is_call(object, OP_SHAPE))
        return dim && lexer_expect(&parser->lexer, "]") ? pick_item(parser, place, object, dim)
                                                        : NULL;
    if (!dim || !bind_argument(parser, place, "an index of .shape", PARAM_CONSTANT, dim) ||
        !lexer_expect(&parser->lexer, "]"))
        return NULL;
    return make_call(parser, place, OP_SIZE, SPELL_SYMBOL, false,
                     ARGUMENTS(object->children[0], dim));
}

static const Expr *parse_attribute(Parser *parser, const Expr *object) {
    Token name;
    if (!take_attribute(&parser->lexer, &name))
        return NULL;
    if (object->type == TYPE_LIST && token_is(name, "numel") && lexer_expect(&parser->lexer, "(") &&
        lexer_expect(&parser->lexer, ")"))
        return bind_call(parser, &(WrittenCall){{TOKEN_NAME, "prod", strlen("prod")},
                                                SPELL_MATH,
                                                NULL,
                                                1,
                                                &(Argument){object, name.start},
                                                name.start});
    if (object->type == TYPE_LIST)
        return pick_field(parser, name, object);
    if (object->type != TYPE_TENSOR)
        return lexer_fail(&parser->lexer, name.start, "only a tensor has methods");
    if (token_is(name, "shape"))
        return make_call(parser, name.start, OP_SHAPE, SPELL_SYMBOL, false, ARGUMENTS(object));
    if (token_is(name, "device") && !expr_writes(object))
        return expr_word(parser->arena, "cpu");
    if (token_is(parser->lexer.token, "("))
        return parse_call(parser, name, SPELL_METHOD, object);
    WrittenCall attribute = {name, SPELL_ATTRIBUTE, object};
    return check_call_name(parser, &attribute) ? bind_call(parser, &attribute) : NULL;
}

static const Expr *parse_postfix(Parser *parser) {
    const Expr *expr = parse_atom(parser);
    while (expr) {
        const char *place = parser->lexer.token.start;
        if (lexer_accept(&parser->lexer, "["))
            expr = parse_subscript(parser, place, expr);
        else if (token_is(parser->lexer.token, "."))
            expr = parse_attribute(parser, expr);
        else
            break;
    }
    return expr;
}

const Expr *apply_symbol(Parser *parser, const char *place, OpId op, bool in_place,
                         const Expr *left, const Expr *right) {
    if (op == OP_ADD && left->type == TYPE_LIST && right->type == TYPE_LIST)
        return join_lists(parser, place, left, right);
    if (op == OP_MUL && left->type == TYPE_LIST && right->type == TYPE_INT)
        return repeat_list(parser, place, left, right);
    if (op == OP_MUL && left->type == TYPE_INT && right->type == TYPE_LIST && !expr_writes(left))
        return repeat_list(parser, place, right, left);
    if (op == OP_EQ && left->type != TYPE_TENSOR && !type_is_scalar(left->type))
        return symbol_call(parser, place, "_same", ARGUMENTS(left, right));
    const Expr *operands[MAX_PARAMS] = {left, right};
    for (int i = 0; i < 2 && operands[i]; i++) {
        if (!bind_argument(parser, place, "an operand",
                           op == OP_MATMUL ? PARAM_TENSOR : PARAM_OPERAND, operands[i]))
            return NULL;
        if (op_works_on_bits(op) && operands[i]->type == TYPE_FLOAT)
            return lexer_fail(&parser->lexer, place, "a float has no bitwise operators");
    }
    return make_call(parser, place, op, SPELL_SYMBOL, in_place, operands);
}

// The operand of a unary operator or a power: the two places that recurse without a bracket.
static const Expr *parse_prefixed(Parser *parser, const char *place) {
    if (++parser->open_prefixes > MAX_NESTING)
        return lexer_fail(&parser->lexer, place, "nesting is deeper than the limit of %d",
                          MAX_NESTING);
    const Expr *operand = parse_unary(parser);
    parser->open_prefixes--;
    return operand;
}

static const Expr *parse_negation(Parser *parser, const char *place) {
    Lexer *lexer = &parser->lexer;
    if (lexer->token.kind == TOKEN_INT && lexer->token.magnitude > INT64_MAX &&
        !token_is(lexer_peek(lexer), "**")) {
        lexer_take(lexer);
        return expr_int(parser->arena, INT64_MIN);
    }
    const Expr *operand = parse_prefixed(parser, place);
    if (!operand)
        return NULL;
    if (operand->kind == EXPR_LITERAL && operand->type == TYPE_FLOAT)
        return expr_float(parser->arena, isnan(operand->real) ? NAN : -operand->real);
    if (operand->kind == EXPR_LITERAL && operand->type == TYPE_INT && operand->integer > INT64_MIN)
        return expr_int(parser->arena, -operand->integer);
    return apply_symbol(parser, place, OP_NEG, false, operand, NULL);
}

static const Expr *parse_unary(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    const char *place = lexer->token.start;
    if (lexer_accept(lexer, "-"))
        return parse_negation(parser, place);
    if (lexer_accept(lexer, "+"))
        return parse_prefixed(parser, place);
    if (lexer_accept(lexer, "~")) {
        const Expr *operand = parse_prefixed(parser, place);
        return operand ? apply_symbol(parser, place, OP_BITWISE_NOT, false, operand, NULL) : NULL;
    }
    const Expr *base = parse_postfix(parser);
    place = lexer->token.start;
    if (!base || !lexer_accept(lexer, "**"))
        return base;
    const Expr *exponent = parse_prefixed(parser, place);
    return exponent ? apply_symbol(parser, place, OP_POW, false, base, exponent) : NULL;
}

static bool at_binary_symbol(const Lexer *lexer, OpId *op) {
    if (lexer->token.kind != TOKEN_SYMBOL || strchr(",:)]", *lexer->token.start))
        return false;
    for (*op = 0; *op < (OpId)PRIMITIVE_COUNT; ++*op) {
        const OpSymbol *symbol = &OP_SYMBOLS[*op];
        if (symbol->symbol && symbol->level < LEVEL_UNARY && token_is(lexer->token, symbol->symbol))
            return true;
    }
    return false;
}

static const Expr *parse_binary(Parser *parser, Level loosest) {
    const Expr *left = parse_unary(parser);
    bool compared = false;
    OpId op;
    while (left && at_binary_symbol(&parser->lexer, &op) && OP_SYMBOLS[op].level >= loosest) {
        const char *place = lexer_take(&parser->lexer).start;
        if (compared)
            return lexer_fail(&parser->lexer, place, "comparisons do not chain: use parentheses");
        compared = OP_SYMBOLS[op].level == LEVEL_COMPARISON;
        const Expr *right = parse_binary(parser, OP_SYMBOLS[op].level + 1);
        left = right ? apply_symbol(parser, place, op, false, left, right) : NULL;
    }
    return left;
}

const Expr *parse_expression(Parser *parser) {
    const Expr *expr = parse_binary(parser, LEVEL_COMPARISON);
    refuse_keyword(parser, parser->lexer.token);
    return parser->lexer.failed ? NULL : expr;
}
