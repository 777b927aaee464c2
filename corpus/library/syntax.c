// The expressions of the library, by recursive descent with Python's precedence. After a mistake
// the lexer is at its end, and what is returned is never used.
#include "corpus/library/syntax.h"

#include <math.h>

typedef struct {
    int count;
    const Syntax **items;
} Children;

static const Syntax *parse_or(BodyParser *parser);
static const Syntax *parse_unary(BodyParser *parser);

static void add(Children *children, const Syntax *child) {
    ARENA_PUSH(library_arena(), children->items, children->count, child);
}

static bool accept(BodyParser *parser, const char *text) {
    return lexer_accept(&parser->line.lexer, text);
}

static bool at(const BodyParser *parser, const char *text) {
    return token_is(parser->line.lexer.token, text);
}

static void expect(BodyParser *parser, const char *text) {
    lexer_expect(&parser->line.lexer, text);
}

Syntax *syntax_node(SyntaxKind kind, const Syntax *const *children, int count) {
    Syntax *node = ARENA_NEW(library_arena(), Syntax);
    *node = (Syntax){kind, count, ARENA_ARRAY(library_arena(), const Syntax *, count)};
    for (int i = 0; i < count; i++)
        node->children[i] = children[i];
    return node;
}

static const Syntax *literal(Datum value) {
    Syntax *node = syntax_node(SYNTAX_LITERAL, NULL, 0);
    node->literal = value;
    return node;
}

static const Syntax *failure(BodyParser *parser, Token token, const char *what) {
    lexer_fail(&parser->line.lexer, token.start, "%s", what);
    return literal(datum_none());
}

static const Syntax *builtin_call(const char *name, Syntax *call) {
    call->builtin = builtin_named(name);
    return call;
}

const Syntax *syntax_local(BodyParser *parser, Token name) {
    Parsed *parsed = parser->parsed;
    int local = 0;
    while (local < parsed->local_count && !token_is(name, parsed->names[local]))
        local++;
    if (name.kind != TOKEN_NAME || local == MOST_LOCALS)
        return failure(parser, name, "expected a name, and fewer than 64 of them");
    if (local == parsed->local_count)
        parsed->names[parsed->local_count++] = token_text(library_arena(), name);
    Syntax *node = syntax_node(SYNTAX_LOCAL, NULL, 0);
    node->local = local;
    return node;
}

const Syntax *syntax_loop_target(BodyParser *parser) {
    Children names = {0};
    do
        add(&names, syntax_local(parser, lexer_take(&parser->line.lexer)));
    while (accept(parser, ","));
    expect(parser, "in");
    return names.count == 1 ? names.items[0] : syntax_node(SYNTAX_LIST, names.items, names.count);
}

static const Syntax *parse_item(BodyParser *parser) {
    return accept(parser, "*") ? SYNTAX_NODE(STAR, parse_or(parser)) : syntax_expression(parser);
}

static const Syntax *parse_comprehension(BodyParser *parser, const Syntax *item) {
    const Syntax *target = syntax_loop_target(parser), *list = parse_or(parser);
    const Syntax *condition = accept(parser, "if") ? parse_or(parser) : NULL;
    expect(parser, "]");
    return SYNTAX_NODE(COMPREHENSION, item, target, list, condition);
}

static const Syntax *parse_list(BodyParser *parser, const char *close) {
    Children list = {0};
    for (bool more = !at(parser, close); more; more = accept(parser, ",") && !at(parser, close)) {
        add(&list, parse_item(parser));
        if (list.count == 1 && *close == ')' && accept(parser, close))
            return list.items[0];
        if (list.count == 1 && accept(parser, "for"))
            return parse_comprehension(parser, list.items[0]);
    }
    expect(parser, close);
    return syntax_node(SYNTAX_LIST, list.items, list.count);
}

static const Syntax *parse_argument(BodyParser *parser) {
    Lexer *lexer = &parser->line.lexer;
    if (lexer->token.kind != TOKEN_NAME || !token_is(lexer_peek(lexer), "="))
        return parse_item(parser);
    const char *keyword = token_text(library_arena(), lexer_take(lexer));
    lexer_take(lexer);
    Syntax *argument = SYNTAX_NODE(KEYWORD, syntax_expression(parser));
    argument->keyword = keyword;
    return argument;
}

// `self` may be NULL.
static Syntax *parse_arguments(BodyParser *parser, SyntaxKind kind, const Syntax *self) {
    Children arguments = {0};
    if (self)
        add(&arguments, self);
    if (accept(parser, "(")) {
        for (bool more = !at(parser, ")"); more; more = accept(parser, ",") && !at(parser, ")"))
            add(&arguments, parse_argument(parser));
        expect(parser, ")");
    }
    return syntax_node(kind, arguments.items, arguments.count);
}

static const Syntax *parse_operator(BodyParser *parser, Token name, Spelling spelling,
                                    const Syntax *self) {
    bool in_place, known = false;
    int first = op_called(name.start, name.length, &in_place);
    FOR_EACH_OVERLOAD (op, first)
        known |= spelling == SPELL_MATH ? !op_is_composite((OpId)op)
                                        : op_takes_spelling((OpId)op, spelling, in_place);
    if (!known)
        return failure(parser, name, "no operator is written so");
    Syntax *call =
        parse_arguments(parser, spelling == SPELL_MATH ? SYNTAX_MATH : SYNTAX_OPERATOR, self);
    call->op = (OpId)first;
    call->spelling = spelling;
    call->in_place = in_place;
    return call;
}

static const Syntax *parse_constant(BodyParser *parser, Token name) {
    static const struct {
        const char *name;
        double value;
    } CONSTANTS[] = {{"inf", INFINITY}, {"nan", NAN}, {"pi", M_PI}, {"e", M_E}};
    for (int i = 0; i < COUNT_OF(CONSTANTS); i++)
        if (token_is(name, CONSTANTS[i].name))
            return literal(datum_float(CONSTANTS[i].value));
    DType dtype;
    return dtype_parse(name.start, name.length, &dtype) ? literal(datum_dtype(dtype))
                                                        : failure(parser, name, "unknown constant");
}

static const Syntax *parse_module(BodyParser *parser, Token name) {
    const char *prefix = "";
    while (accept(parser, ".")) {
        prefix = arena_printf(library_arena(), "%s%.*s.", prefix, (int)name.length, name.start);
        name = lexer_take(&parser->line.lexer);
    }
    int spelling = spelling_with_prefix(prefix);
    if (spelling < 0)
        return failure(parser, name, "unknown module");
    return at(parser, "(") ? parse_operator(parser, name, (Spelling)spelling, NULL)
                           : parse_constant(parser, name);
}

static const Syntax *parse_function(BodyParser *parser, Token name) {
    const char *text = token_text(library_arena(), name);
    Routine *routine = library_function(text, parser->routine->file);
    const Builtin *builtin = builtin_named(text);
    if (!routine && !builtin)
        return failure(parser, name, "unknown function");
    Syntax *call = parse_arguments(parser, builtin ? SYNTAX_BUILTIN : SYNTAX_FUNCTION, NULL);
    if (builtin)
        call->builtin = builtin;
    else
        call->routine = routine;
    return call;
}

static const Syntax *parse_name(BodyParser *parser, Token name) {
    if (token_is(name, "True") || token_is(name, "False"))
        return literal(datum_bool(token_is(name, "True")));
    if (token_is(name, "None"))
        return literal(datum_none());
    if (token_is(name, "torch") || token_is(name, "F") || token_is(name, "math"))
        return parse_module(parser, name);
    return at(parser, "(") ? parse_function(parser, name) : syntax_local(parser, name);
}

static const Syntax *parse_atom(BodyParser *parser) {
    if (accept(parser, "("))
        return parse_list(parser, ")");
    if (accept(parser, "["))
        return parse_list(parser, "]");
    if (accept(parser, "..."))
        return literal((Datum){TYPE_ELLIPSIS});
    Token token = lexer_take(&parser->line.lexer);
    switch (token.kind) {
    case TOKEN_NAME:
        return parse_name(parser, token);
    case TOKEN_INT:
        return literal(datum_int((int64_t)token.magnitude));
    case TOKEN_FLOAT:
        return literal(datum_float(token.real));
    case TOKEN_STRING:
        return literal((Datum){
            TYPE_WORD, .word = arena_string(library_arena(), token.start + 1, token.length - 2)});
    default:
        return failure(parser, token, "expected an expression");
    }
}

static const Syntax *parse_index_item(BodyParser *parser) {
    const Syntax *none = literal(datum_none()), *bounds[3] = {none, none, none};
    for (int i = 0; i < 3 && (i == 0 || accept(parser, ":")); i++) {
        if (!at(parser, ":") && !at(parser, ",") && !at(parser, "]"))
            bounds[i] = parse_item(parser);
        if (i == 0 && !at(parser, ":"))
            return bounds[0];
    }
    return syntax_node(SYNTAX_SLICE, bounds, 3);
}

static const Syntax *parse_subscript(BodyParser *parser, const Syntax *object) {
    Children index = {0};
    do
        add(&index, parse_index_item(parser));
    while (accept(parser, ","));
    expect(parser, "]");
    const Syntax *first = index.items[0];
    // One size costs less than all of them.
    if (object->kind == SYNTAX_BUILTIN && object->builtin == builtin_named(".shape") &&
        first->kind != SYNTAX_SLICE)
        return builtin_call(".shape[]", SYNTAX_NODE(BUILTIN, object->children[0], first));
    return SYNTAX_NODE(SUBSCRIPT, object, syntax_node(SYNTAX_LIST, index.items, index.count));
}

static const Syntax *parse_attribute(BodyParser *parser, const Syntax *object) {
    Token name = lexer_take(&parser->line.lexer);
    const char *dotted = arena_printf(library_arena(), ".%.*s", (int)name.length, name.start);
    if (builtin_named(dotted))
        return builtin_call(dotted, parse_arguments(parser, SYNTAX_BUILTIN, object));
    return parse_operator(parser, name, at(parser, "(") ? SPELL_METHOD : SPELL_ATTRIBUTE, object);
}

static const Syntax *parse_postfix(BodyParser *parser) {
    const Syntax *node = parse_atom(parser);
    for (;;) {
        if (accept(parser, "["))
            node = parse_subscript(parser, node);
        else if (accept(parser, "."))
            node = parse_attribute(parser, node);
        else
            return node;
    }
}

static const Syntax *symbol(OpId op, const Syntax *left, const Syntax *right) {
    Syntax *node = syntax_node(SYNTAX_SYMBOL, (const Syntax *[]){left, right}, right ? 2 : 1);
    node->op = op;
    return node;
}

static const Syntax *negated(const Syntax *operand) {
    if (operand->kind != SYNTAX_LITERAL)
        return symbol(OP_NEG, operand, NULL);
    Datum number = operand->literal;
    return literal(number.type == TYPE_FLOAT ? datum_float(-number.real)
                                             : datum_int(-number.integer));
}

static const Syntax *parse_unary(BodyParser *parser) {
    if (accept(parser, "-"))
        return negated(parse_unary(parser));
    if (accept(parser, "~"))
        return symbol(OP_BITWISE_NOT, parse_unary(parser), NULL);
    const Syntax *base = parse_postfix(parser);
    return accept(parser, "**") ? symbol(OP_POW, base, parse_unary(parser)) : base;
}

static int binary_symbol(const BodyParser *parser, Level loosest) {
    for (int op = 0; op < PRIMITIVE_COUNT; op++)
        if (OP_SYMBOLS[op].symbol && OP_SYMBOLS[op].level >= loosest &&
            OP_SYMBOLS[op].level < LEVEL_UNARY && at(parser, OP_SYMBOLS[op].symbol))
            return op;
    return NO_OP;
}

static const Syntax *parse_binary(BodyParser *parser, Level loosest) {
    const Syntax *left = parse_unary(parser);
    for (int op; (op = binary_symbol(parser, loosest)) != NO_OP;) {
        lexer_take(&parser->line.lexer);
        left = symbol((OpId)op, left, parse_binary(parser, OP_SYMBOLS[op].level + 1));
    }
    return left;
}

// `a <= b < c` is `a <= b and b < c`.
static const Syntax *parse_comparison(BodyParser *parser) {
    const Syntax *left = parse_binary(parser, LEVEL_OR), *whole = NULL;
    for (int op; (op = binary_symbol(parser, LEVEL_COMPARISON)) != NO_OP;) {
        lexer_take(&parser->line.lexer);
        const Syntax *right = parse_binary(parser, LEVEL_OR), *link = symbol((OpId)op, left, right);
        whole = whole ? SYNTAX_NODE(AND, whole, link) : link;
        left = right;
    }
    if (whole || (!at(parser, "is") && !at(parser, "in") && !at(parser, "not")))
        return whole ? whole : left;
    bool is = accept(parser, "is"), negates = accept(parser, "not");
    if (!is)
        expect(parser, "in");
    whole =
        builtin_call(is ? "is" : "in", SYNTAX_NODE(BUILTIN, left, parse_binary(parser, LEVEL_OR)));
    return negates ? SYNTAX_NODE(NOT, whole) : whole;
}

static const Syntax *parse_not(BodyParser *parser) {
    return accept(parser, "not") ? SYNTAX_NODE(NOT, parse_not(parser)) : parse_comparison(parser);
}

static const Syntax *parse_and(BodyParser *parser) {
    const Syntax *left = parse_not(parser);
    return accept(parser, "and") ? SYNTAX_NODE(AND, left, parse_and(parser)) : left;
}

static const Syntax *parse_or(BodyParser *parser) {
    const Syntax *left = parse_and(parser);
    return accept(parser, "or") ? SYNTAX_NODE(OR, left, parse_or(parser)) : left;
}

const Syntax *syntax_expression(BodyParser *parser) {
    const Syntax *then = parse_or(parser);
    if (!accept(parser, "if"))
        return then;
    const Syntax *condition = parse_or(parser);
    expect(parser, "else");
    return SYNTAX_NODE(CONDITIONAL, condition, then, syntax_expression(parser));
}

const Syntax *syntax_expressions(BodyParser *parser) {
    Children list = {0};
    add(&list, parse_item(parser));
    if (!at(parser, ","))
        return list.items[0];
    while (accept(parser, ",") && !at(parser, "=") && parser->line.lexer.token.kind != TOKEN_END)
        add(&list, parse_item(parser));
    return syntax_node(SYNTAX_LIST, list.items, list.count);
}
