// Splits one line of a case into Python's tokens, and points at them in diagnostics.
#ifndef EDGEWISE_LEXER_H
#define EDGEWISE_LEXER_H

#include <string.h>

#include "corpus/case/text.h"

typedef enum {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_INT,
    TOKEN_FLOAT,
    TOKEN_STRING,
    TOKEN_SYMBOL
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *start; // in the line; a string's quotes are included
    size_t length;
    union {
        uint64_t magnitude; // at most 2^63
        double real;
    };
} Token;

// After an error, which is the only one reported, every token is TOKEN_END.
typedef struct {
    Arena *arena;
    Diagnostic *diagnostic;
    const char *line;
    Token token; // the next to be taken
    int open_brackets;
    bool failed;
} Lexer;

Lexer lexer_start(Arena *arena, const char *line, Diagnostic *diagnostic);
Token lexer_take(Lexer *lexer);
// The token after the next.
Token lexer_peek(const Lexer *lexer);
// Takes the next token if it is this name or symbol.
bool lexer_accept(Lexer *lexer, const char *text);
bool lexer_expect(Lexer *lexer, const char *text);
bool lexer_expect_end(Lexer *lexer);

// Reports an error with a caret under `place`. Returns NULL, for the parser to pass on.
void *lexer_fail(Lexer *lexer, const char *place, const char *format, ...) PRINTF_LIKE(3, 4);
// "expected WHAT, found ...", at the next token.
void *lexer_fail_expected(Lexer *lexer, const char *what);
// "unknown WHAT 'name'", with the nearest of the known names.
void *lexer_fail_unknown(Lexer *lexer, Token name, const char *what, const char *const *known,
                         int count);

static inline bool token_is(Token token, const char *text) {
    return *token.start == *text && strncmp(token.start, text, token.length) == 0 &&
           text[token.length] == '\0';
}

const char *token_text(Arena *arena, Token token);

#endif
