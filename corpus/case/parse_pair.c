// The pair that sort gives. No variable holds one: a half is picked at once, or the line unpacks
// or returns both.
#include "corpus/case/parser_state.h"

// These two say whether the indices are picked.
static bool parse_field(Lexer *lexer) {
    if (lexer_accept(lexer, "indices"))
        return true;
    if (!lexer_accept(lexer, "values"))
        lexer_fail_expected(lexer, "'values' or 'indices' of the pair that sort gives");
    return false;
}

static bool parse_position(Lexer *lexer) {
    const char *place = lexer->token.start;
    bool from_end = lexer_accept(lexer, "-");
    Token number = lexer_take(lexer);
    if (number.kind != TOKEN_INT || number.magnitude > 1U + from_end || !lexer_accept(lexer, "]")) {
        lexer_fail(lexer, place, "the pair that sort gives has only [0] and [1]");
        return false;
    }
    return number.magnitude == 1;
}

// Each half evaluates the arguments, which only a write among them could reveal.
static const Expr *both_halves(Parser *parser, const char *place, const Expr *values) {
    Lexer *lexer = &parser->lexer;
    if (!parser->takes_pair || lexer->token.kind != TOKEN_END)
        return lexer_fail(lexer, place,
                          "sort gives a pair: add .values or .indices, or write v, i = x.sort()");
    if (expr_writes(values))
        return lexer_fail(lexer, place,
                          "an in-place call stands among the arguments of sort; "
                          "give it a statement of its own");
    return expr_list(parser->arena, ARGUMENTS(values, expr_sort_indices(parser->arena, values)), 2);
}

const Expr *parse_pair(Parser *parser, const char *place, const Expr *values) {
    Lexer *lexer = &parser->lexer;
    bool by_name = lexer_accept(lexer, ".");
    if (!by_name && !lexer_accept(lexer, "["))
        return both_halves(parser, place, values);
    bool indices = by_name ? parse_field(lexer) : parse_position(lexer);
    return lexer->failed ? NULL : indices ? expr_sort_indices(parser->arena, values) : values;
}
