// Declarations and statements, a line each.
#include "corpus/case/parser.h"

#include <string.h>
#include <strings.h>

#include "corpus/case/parser_state.h"

static const char *const RESERVED[] = {
    "torch",  "F",      "float",  "False",   "None",     "True",     "and",    "as",
    "assert", "async",  "await",  "break",   "class",    "continue", "def",    "del",
    "elif",   "else",   "except", "finally", "for",      "from",     "global", "if",
    "import", "in",     "is",     "lambda",  "nonlocal", "not",      "or",     "pass",
    "raise",  "return", "try",    "while",   "with",     "yield",
};

bool check_new_name(Parser *parser, Token name) {
    for (int i = 0; i < COUNT_OF(RESERVED); i++)
        if (token_is(name, RESERVED[i]))
            lexer_fail(&parser->lexer, name.start, "the name '%s' is reserved", RESERVED[i]);
    return !parser->lexer.failed;
}

static int bind_name(Parser *parser, const char *name, Binding binding) {
    Program *program = parser->program;
    name_table_set(&parser->scope, name, program->variable_count);
    ARENA_PUSH(parser->arena, parser->bindings, parser->binding_count, binding);
    ARENA_PUSH(parser->arena, program->names, program->variable_count, name);
    return program->variable_count - 1;
}

static bool parse_dims(Parser *parser, Input *input) {
    Lexer *lexer = &parser->lexer;
    lexer_expect(lexer, "[");
    while (!lexer->failed && !token_is(lexer->token, "]")) {
        Token dim = lexer->token;
        if (input->rank == MAX_RANK)
            lexer_fail(lexer, dim.start, "the rank is above the limit of %d", MAX_RANK);
        else if (dim.kind == TOKEN_NAME)
            input->dims[input->rank++].name = token_text(parser->arena, dim);
        else if (dim.kind == TOKEN_INT && dim.magnitude <= INT64_MAX)
            input->dims[input->rank++].size = (int64_t)dim.magnitude;
        else
            lexer_fail_expected(lexer, "a size or a name");
        lexer_take(lexer);
        if (!lexer_accept(lexer, ","))
            break;
    }
    return lexer_expect(lexer, "]");
}

static bool parse_declared_dtype(Parser *parser, DType *dtype) {
    Lexer *lexer = &parser->lexer;
    if (strcasecmp(token_text(parser->arena, lexer->token), "torch") == 0) {
        lexer_take(lexer);
        lexer_expect(lexer, ".");
    }
    if (lexer->token.kind != TOKEN_NAME)
        lexer_fail_expected(lexer, "a dtype");
    return !lexer->failed && parse_dtype(parser, lexer_take(lexer), dtype);
}

static bool parse_declaration(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    if (lexer->token.kind != TOKEN_NAME)
        lexer_fail_expected(lexer, "a declaration such as 'x: float32[n, 2]'");
    Token token = lexer_take(lexer);
    const char *name = token_text(parser->arena, token);
    if (name_table_get(&parser->scope, name) >= 0)
        lexer_fail(lexer, token.start, "this input is declared twice");
    Input input = {0};
    if (!check_new_name(parser, token) || !lexer_expect(lexer, ":") ||
        !parse_declared_dtype(parser, &input.dtype) || !parse_dims(parser, &input))
        return false;
    input.variable = bind_name(parser, name, (Binding){TYPE_TENSOR});
    ARENA_PUSH(parser->arena, parser->program->inputs, parser->program->input_count, input);
    return lexer_expect_end(lexer);
}

bool add_statement(Parser *parser, const char *name, const Expr *value) {
    if (!value)
        return false;
    Statement statement = {NO_VARIABLE, value};
    if (name)
        statement.variable =
            bind_name(parser, name,
                      (Binding){value->type, look_through_name(parser, value),
                                is_constant(parser, value), value == parser->last_tuple});
    Program *program = parser->program;
    ARENA_PUSH(parser->arena, program->statements, program->statement_count, statement);
    return true;
}

static void add_output(Parser *parser, const char *place, const Expr *value) {
    ARENA_PUSH(parser->arena, parser->program->outputs, parser->program->output_count,
               bind_argument(parser, place, "a returned value", PARAM_TENSOR, value));
}

static void add_outputs_of(Parser *parser, const char *place, const Expr *list) {
    int count = list_length(parser, list);
    if (count < 0 && parser->stored_outputs && parser->stored_outputs <= MAX_ITEMS)
        count = parser->stored_outputs;
    const Expr **items = list->children;
    if (count <= 0)
        lexer_fail(&parser->lexer, place,
                   count ? "only a run tells how many tensors this gives: unpack them first"
                         : "a returned value must be a tensor");
    else if (list->kind != EXPR_LIST)
        items = unpack_items(parser, place, made_once(parser, list), count);
    for (int i = 0; items && i < count; i++)
        add_output(parser, place, items[i]);
}

static bool parse_return(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    do {
        const char *place = lexer->token.start;
        const Expr *value = parse_expression(parser);
        if (!value)
            return false;
        bool whole = value->type == TYPE_LIST && !parser->program->output_count &&
                     lexer->token.kind == TOKEN_END;
        (whole ? add_outputs_of : add_output)(parser, place, value);
    } while (lexer_accept(lexer, ",") && lexer->token.kind != TOKEN_END);
    return !lexer->failed;
}

static bool is_update_symbol(Token token, OpId *op) {
    if (token.kind != TOKEN_SYMBOL || token.length < 2 || token.start[--token.length] != '=')
        return false;
    for (*op = 0; *op < (OpId)PRIMITIVE_COUNT; ++*op)
        if (op_has_update_symbol(*op) && token_is(token, OP_SYMBOLS[*op].symbol))
            return true;
    return false;
}

static bool parse_update(Parser *parser, const Expr *target, OpId op) {
    const char *place = lexer_take(&parser->lexer).start;
    if (target->kind != EXPR_VARIABLE && !expr_is_call(target, OP_GETITEM))
        lexer_fail(&parser->lexer, place, "only a name or an indexed tensor can be updated");
    const Expr *value = parse_expression(parser);
    if (!value)
        return false;
    // A Python number is never changed in place: its name is bound again.
    bool in_place = target->type == TYPE_TENSOR;
    return add_statement(parser, in_place ? NULL : parser->program->names[target->variable],
                         apply_symbol(parser, place, op, in_place, target, value));
}

// `x @= w` is `x = x @ w`, since a tensor has no product in place.
static bool parse_product_update(Parser *parser) {
    Token name = lexer_take(&parser->lexer);
    const char *place = lexer_take(&parser->lexer).start;
    const Expr *left = parse_name(parser, name), *right = left ? parse_expression(parser) : NULL;
    return right && add_statement(parser, token_text(parser->arena, name),
                                  apply_symbol(parser, place, OP_MATMUL, false, left, right));
}

static bool parse_deletion(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    do {
        Token name = lexer_take(lexer);
        const char *text = token_text(parser->arena, name);
        if (name_table_get(&parser->scope, text) < 0)
            lexer_fail_unknown(lexer, name, "name", NULL, 0);
        name_table_set(&parser->scope, text, NO_VARIABLE);
    } while (lexer_accept(lexer, ","));
    return !lexer->failed;
}

// Its message is never shown, so it is passed over.
static bool parse_assertion(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    const char *place = lexer->token.start;
    const Expr *condition = parse_expression(parser);
    if (lexer_accept(lexer, ","))
        while (lexer->token.kind != TOKEN_END)
            lexer_take(lexer);
    return condition && !lexer->failed &&
           add_statement(parser, NULL, symbol_call(parser, place, "_holds", ARGUMENTS(condition)));
}

static bool parse_statement(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    if (lexer_accept(lexer, "return"))
        return parse_return(parser);
    Token first = lexer->token;
    if (is_assignment(parser))
        return parse_assignment(parser);
    if (lexer_accept(lexer, "del"))
        return parse_deletion(parser);
    if (lexer_accept(lexer, "assert"))
        return parse_assertion(parser);
    if (first.kind == TOKEN_NAME && token_is(lexer_peek(lexer), "@="))
        return parse_product_update(parser);
    const Expr *expr = parse_expression(parser);
    if (!expr)
        return false;
    OpId op;
    if (is_update_symbol(lexer->token, &op))
        return parse_update(parser, expr, op);
    bool checks = expr->kind == EXPR_CALL && OPS[expr->op].forms & FORM_CHECKS;
    if (lexer_expect_end(lexer) && !expr_writes(expr) && !checks)
        lexer_fail(lexer, first.start, "this statement has no effect");
    return !lexer->failed && add_statement(parser, NULL, expr);
}

// Before all else, since a comprehension uses its names before it binds them.
static bool refuse_control_flow(Parser *parser) {
    Lexer ahead = parser->lexer;
    while (ahead.token.kind != TOKEN_END && !token_is(ahead.token, "assert") &&
           !parser->lexer.failed)
        refuse_keyword(parser, lexer_take(&ahead));
    return parser->lexer.failed;
}

static bool parse_program_line(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    if (lexer->token.kind == TOKEN_END)
        return !lexer->failed;
    if (parser->program->output_count)
        lexer_fail(lexer, lexer->token.start, "nothing may follow the return");
    if (parser->program->statement_count >= MAX_STATEMENTS)
        lexer_fail(lexer, lexer->token.start, "more statements than the limit of %d",
                   MAX_STATEMENTS);
    return !refuse_control_flow(parser) && parse_statement(parser) && lexer_expect_end(lexer);
}

bool program_parse(Arena *arena, const Source *source, Program *program, Diagnostic *diagnostic) {
    *program = (Program){0};
    Parser parser = {.arena = arena,
                     .program = program,
                     .scope = {arena},
                     .stored_outputs = source->stored_outputs};
    for (int i = 0; i < source->inputs.count; i++) {
        parser.lexer = lexer_start(arena, source->inputs.lines[i], diagnostic);
        if (!parse_declaration(&parser))
            return diagnose_within(diagnostic, "inputs, declaration %d", i + 1);
    }
    for (int i = 0; i < source->program.count; i++) {
        parser.lexer = lexer_start(arena, source->program.lines[i], diagnostic);
        if (!parse_program_line(&parser))
            return diagnose_within(diagnostic, "program, line %d", i + 1);
    }
    return program->output_count || diagnose(diagnostic, "program: it must end with a return");
}
