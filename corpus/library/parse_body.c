#include "corpus/library/parse_body.h"

static const Syntax *parse_statement(BodyParser *parser);

static void next_line(BodyParser *parser) {
    library_check_line(parser->routine, &parser->line);
    library_read_line(parser->line.next, &parser->line);
}

// From the colon before it.
static const Syntax *parse_block(BodyParser *parser) {
    int outer = parser->line.indent, count = 0;
    const Syntax **statements = NULL;
    lexer_expect(&parser->line.lexer, ":");
    next_line(parser);
    while (parser->line.indent > outer) {
        const Syntax *statement = parse_statement(parser);
        ARENA_PUSH(library_arena(), statements, count, statement);
    }
    return syntax_node(SYNTAX_BLOCK, statements, count);
}

static const Syntax *parse_if(BodyParser *parser) {
    Lexer *lexer = &parser->line.lexer;
    int indent = parser->line.indent;
    const Syntax *condition = syntax_expression(parser), *then = parse_block(parser),
                 *otherwise = NULL;
    if (parser->line.indent == indent && lexer_accept(lexer, "elif"))
        otherwise = parse_if(parser);
    else if (parser->line.indent == indent && lexer_accept(lexer, "else"))
        otherwise = parse_block(parser);
    return SYNTAX_NODE(IF, condition, then, otherwise);
}

static const Syntax *parse_for(BodyParser *parser) {
    const Syntax *target = syntax_loop_target(parser), *list = syntax_expression(parser);
    return SYNTAX_NODE(FOR, target, list, parse_block(parser));
}

static const Syntax *parse_assert(BodyParser *parser) {
    const Syntax *condition = syntax_expression(parser);
    lexer_expect(&parser->line.lexer, ",");
    const Syntax *message = syntax_expression(parser);
    if (message->kind != SYNTAX_LITERAL || message->literal.type != TYPE_WORD)
        lexer_fail_expected(&parser->line.lexer, "a message");
    return SYNTAX_NODE(ASSERT, condition, message);
}

static int update_symbol(Token token) {
    if (token.kind != TOKEN_SYMBOL || token.length < 2 || token.start[--token.length] != '=')
        return NO_OP;
    for (int op = 0; op < PRIMITIVE_COUNT; op++)
        if (op_has_update_symbol((OpId)op) && token_is(token, OP_SYMBOLS[op].symbol))
            return op;
    return NO_OP;
}

static const Syntax *parse_assignment(BodyParser *parser) {
    Lexer *lexer = &parser->line.lexer;
    const Syntax *target = syntax_expressions(parser);
    if (lexer_accept(lexer, "="))
        return SYNTAX_NODE(ASSIGN, target, syntax_expressions(parser));
    int op = update_symbol(lexer->token);
    if (op == NO_OP)
        return target;
    lexer_take(lexer);
    Syntax *updated = SYNTAX_NODE(SYMBOL, target, syntax_expression(parser));
    updated->op = (OpId)op;
    return SYNTAX_NODE(ASSIGN, target, updated);
}

static const Syntax *parse_statement(BodyParser *parser) {
    Lexer *lexer = &parser->line.lexer;
    if (lexer_accept(lexer, "if"))
        return parse_if(parser);
    if (lexer_accept(lexer, "for"))
        return parse_for(parser);
    const Syntax *statement = lexer_accept(lexer, "return")
                                  ? SYNTAX_NODE(RETURN, syntax_expressions(parser))
                              : lexer_accept(lexer, "assert") ? parse_assert(parser)
                                                              : parse_assignment(parser);
    next_line(parser);
    return statement;
}

// entries.c reads the annotations.
static void skip_annotation(Lexer *lexer) {
    for (int depth = 0; lexer->token.kind != TOKEN_END; lexer_take(lexer)) {
        depth += token_is(lexer->token, "(") - token_is(lexer->token, ")");
        if (depth < 0 ||
            (depth == 0 && (token_is(lexer->token, ",") || token_is(lexer->token, "="))))
            return;
    }
}

static void parse_params(BodyParser *parser) {
    Lexer *lexer = &parser->line.lexer;
    Parsed *parsed = parser->parsed;
    lexer_expect(lexer, "(");
    for (bool more = !token_is(lexer->token, ")"); more; more = lexer_accept(lexer, ",")) {
        if (lexer_accept(lexer, "*") && token_is(lexer->token, ","))
            continue;
        if (parsed->param_count == MAX_PARAMS)
            bug("%s has more than %d parameters", parser->routine->name, MAX_PARAMS);
        syntax_local(parser, lexer_take(lexer));
        skip_annotation(lexer);
        parsed->defaults[parsed->param_count++] =
            lexer_accept(lexer, "=") ? syntax_expression(parser) : NULL;
    }
    while (lexer->token.kind != TOKEN_END && !token_is(lexer->token, ":"))
        lexer_take(lexer);
}

const Parsed *routine_parsed(Routine *routine) {
    if (routine->parsed)
        return routine->parsed;
    BodyParser parser = {routine, ARENA_NEW(library_arena(), Parsed)};
    library_read_line(routine->text + strlen("def ") + strlen(routine->name), &parser.line);
    parse_params(&parser);
    parser.parsed->body = parse_block(&parser);
    return routine->parsed = parser.parsed;
}
