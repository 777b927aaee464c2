#include "corpus/case/lexer.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "corpus/case/limits.h"

enum { CONTEXT_WIDTH = 70, LONGEST_QUOTE = 40 };

// Longest first.
static const char *const LONG_SYMBOLS[] = {
    "...", "<<=", ">>=", "//=", "**=", "//", "**", "==", "!=", "<=", ">=",
    "+=",  "-=",  "*=",  "/=",  "%=",  "&=", "|=", "^=", "<<", ">>", "@=",
};

const char *token_text(Arena *arena, Token token) {
    return arena_string(arena, token.start, token.length);
}

static void add_caret(Text *text, const char *line, const char *place) {
    const char *from = place - line > CONTEXT_WIDTH ? place - CONTEXT_WIDTH : line;
    const char *to = place + strnlen(place, CONTEXT_WIDTH);
    text_add(text, "\n    ");
    for (const char *at = from; at < to; at++) {
        unsigned char byte = (unsigned char)*at;
        text_add_char(text, (char)(isspace(byte) ? ' ' : byte < ' ' || byte > '~' ? '?' : byte));
    }
    text_printf(text, "\n    %*s^", (int)(place - from), "");
}

void *lexer_fail(Lexer *lexer, const char *place, const char *format, ...) {
    if (lexer->failed)
        return NULL;
    Text message = {lexer->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    add_caret(&message, lexer->line, place);
    diagnose(lexer->diagnostic, "%s", text_string(&message));
    lexer->failed = true;
    lexer->token = (Token){TOKEN_END, ""};
    return NULL;
}

static int quoted_length(Token token) {
    return token.length < LONGEST_QUOTE ? (int)token.length : LONGEST_QUOTE;
}

void *lexer_fail_expected(Lexer *lexer, const char *what) {
    Token found = lexer->token;
    if (found.kind == TOKEN_END || found.kind == TOKEN_STRING)
        return lexer_fail(lexer, found.start, "expected %s, found %s", what,
                          found.kind == TOKEN_END ? "the end of the line" : "a string");
    return lexer_fail(lexer, found.start, "expected %s, found '%.*s'", what, quoted_length(found),
                      found.start);
}

void *lexer_fail_unknown(Lexer *lexer, Token name, const char *what, const char *const *known,
                         int count) {
    const char *nearest = text_nearest(token_text(lexer->arena, name), known, count);
    return lexer_fail(lexer, name.start, "unknown %s '%.*s'%s", what, quoted_length(name),
                      name.start,
                      nearest ? arena_printf(lexer->arena, "; did you mean '%s'?", nearest) : "");
}

static bool is_name_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

static size_t number_length(const char *start, bool decimal) {
    const char *end = start;
    while (is_name_byte(*end) || *end == '.' ||
           (decimal && (*end == '+' || *end == '-') && tolower((unsigned char)end[-1]) == 'e'))
        end++;
    return (size_t)(end - start);
}

static const char *without_underscores(Arena *arena, Token token) {
    char *digits = arena_alloc(arena, token.length + 1), *end = digits;
    for (size_t i = 0; i < token.length; i++)
        if (token.start[i] != '_')
            *end++ = token.start[i];
    return digits;
}

static Token scan_number(Lexer *lexer, const char *start) {
    int prefix = *start == '0' ? tolower((unsigned char)start[1]) : 0;
    int base = prefix == 'x' ? 16 : prefix == 'o' ? 8 : prefix == 'b' ? 2 : 10;
    Token token = {TOKEN_INT, start, number_length(start, base == 10)};
    const char *digits = without_underscores(lexer->arena, token) + (base == 10 ? 0 : 2);
    char *end;
    if (base == 10 && strpbrk(digits, ".eE")) {
        token.kind = TOKEN_FLOAT;
        token.real = strtod(digits, &end);
    } else {
        errno = 0;
        token.magnitude = strtoull(digits, &end, base);
        if (errno == ERANGE || token.magnitude > (uint64_t)INT64_MAX + 1)
            lexer_fail(lexer, start, "this integer does not fit int64");
        if (base == 10 && *digits == '0' && token.magnitude)
            lexer_fail(lexer, start, "an integer may not start with 0");
    }
    if (*end || end == digits)
        lexer_fail(lexer, start, "malformed number");
    return token;
}

static Token scan_symbol(Lexer *lexer, const char *start) {
    for (int i = 0; i < COUNT_OF(LONG_SYMBOLS); i++) {
        const char *symbol = LONG_SYMBOLS[i];
        if (*symbol == *start && strncmp(start, symbol, strlen(symbol)) == 0)
            return (Token){TOKEN_SYMBOL, start, strlen(symbol)};
    }
    if (!ispunct((unsigned char)*start))
        lexer_fail(lexer, start, "unexpected byte 0x%02x: outside comments, a program is ASCII",
                   (unsigned char)*start);
    lexer->open_brackets += (*start == '(' || *start == '[') - (*start == ')' || *start == ']');
    if (lexer->open_brackets > MAX_NESTING)
        lexer_fail(lexer, start, "nesting is deeper than the limit of %d", MAX_NESTING);
    return (Token){TOKEN_SYMBOL, start, 1};
}

static Token scan(Lexer *lexer, const char *start) {
    if (!*start)
        return (Token){TOKEN_END, start};
    if (isdigit((unsigned char)*start) || (*start == '.' && isdigit((unsigned char)start[1])))
        return scan_number(lexer, start);
    if (is_name_byte(*start)) {
        size_t length = 1;
        while (is_name_byte(start[length]))
            length++;
        return (Token){TOKEN_NAME, start, length};
    }
    if (*start != '\'' && *start != '"')
        return scan_symbol(lexer, start);
    const char *close = strchr(start + 1, *start);
    if (!close)
        lexer_fail(lexer, start, "this string is not closed");
    return (Token){TOKEN_STRING, start, close ? (size_t)(close - start) + 1 : 0};
}

static void advance(Lexer *lexer) {
    const char *at = lexer->token.start + lexer->token.length;
    bool in_statement = lexer->token.length > 0, new_line = false;
    while (*at == '#' || isspace((unsigned char)*at)) {
        new_line |= *at == '\n' || *at == '\r';
        at += *at == '#' ? strcspn(at, "\r\n") : 1;
    }
    if (*at && in_statement && new_line && lexer->open_brackets == 0)
        lexer_fail(lexer, at, "a string holds one statement: give this line a string of its own");
    Token token = scan(lexer, at);
    if (!lexer->failed)
        lexer->token = token;
}

Lexer lexer_start(Arena *arena, const char *line, Diagnostic *diagnostic) {
    Lexer lexer = {arena, diagnostic, line, {TOKEN_END, line}};
    advance(&lexer);
    return lexer;
}

Token lexer_take(Lexer *lexer) {
    Token token = lexer->token;
    if (token.kind != TOKEN_END)
        advance(lexer);
    return token;
}

Token lexer_peek(const Lexer *lexer) {
    Lexer ahead = *lexer;
    lexer_take(&ahead);
    return ahead.token;
}

bool lexer_accept(Lexer *lexer, const char *text) {
    if (!token_is(lexer->token, text))
        return false;
    lexer_take(lexer);
    return true;
}

bool lexer_expect(Lexer *lexer, const char *text) {
    if (!lexer_accept(lexer, text))
        lexer_fail_expected(lexer, arena_printf(lexer->arena, "'%s'", text));
    return !lexer->failed;
}

bool lexer_expect_end(Lexer *lexer) {
    if (lexer->token.kind != TOKEN_END)
        lexer_fail_expected(lexer, "the end of the line");
    return !lexer->failed;
}
