#include "generators/motifs/choices.h"

#include "corpus/case/lexer.h"

typedef struct {
    const char *start, *end;
} Span;

// From its opening bracket, to after its closing one. Returns how many choices there are.
static int take_choices(Lexer *lexer, Span **choices, const char **end) {
    int count = 0;
    lexer_expect(lexer, "(");
    while (!lexer->failed && (count == 0 || !token_is(lexer->token, ")"))) {
        Span span = {lexer->token.start, lexer->token.start};
        for (int depth = 0; lexer->token.kind != TOKEN_END;) {
            Token token = lexer->token;
            if (depth == 0 && (token_is(token, ",") || token_is(token, ")")))
                break;
            depth += token_is(token, "(") + token_is(token, "[") - token_is(token, ")") -
                     token_is(token, "]");
            span.end = lexer_take(lexer).start + token.length;
        }
        if (span.start == span.end)
            lexer_fail_expected(lexer, "a choice");
        ARENA_PUSH(lexer->arena, *choices, count, span);
        if (!lexer_accept(lexer, ","))
            break;
    }
    *end = lexer->token.start + 1;
    lexer_expect(lexer, ")");
    return count;
}

// Without brackets a choice may be a statement, a slice, or a function that is then called.
static bool needs_brackets(Token before, Token after) {
    bool opens = before.kind == TOKEN_END || token_is(before, "(") || token_is(before, "[") ||
                 token_is(before, ",") || token_is(before, "=") || token_is(before, "return");
    bool closes = after.kind == TOKEN_END || token_is(after, ")") || token_is(after, "]") ||
                  token_is(after, ",");
    return !(opens && closes) && !token_is(after, "(");
}

static const char *chosen(Arena *arena, const Span *choices, int count, Chooser *chooser,
                          Diagnostic *diagnostic) {
    Span span =
        choices[chooser->random ? random_below(chooser->random, count) : chooser->turn % count];
    Chooser inner = {chooser->random, chooser->turn / count, 1};
    const char *text =
        choices_made(arena, arena_string(arena, span.start, (size_t)(span.end - span.start)),
                     &inner, diagnostic);
    int64_t turns = (int64_t)count * inner.turns;
    if (turns > chooser->turns && turns <= INT16_MAX)
        chooser->turns = (int)turns;
    return text;
}

const char *choices_made(Arena *arena, const char *line, Chooser *chooser, Diagnostic *diagnostic) {
    if (!strstr(line, "one_of"))
        return line;
    Lexer lexer = lexer_start(arena, line, diagnostic);
    Text text = {arena};
    const char *copied = line;
    for (Token before = {TOKEN_END, ""}; lexer.token.kind != TOKEN_END;) {
        Token token = lexer_take(&lexer);
        if (token_is(token, "one_of")) {
            text_add_bytes(&text, copied, (size_t)(token.start - copied));
            Span *choices = NULL;
            int count = take_choices(&lexer, &choices, &copied);
            const char *choice =
                lexer.failed ? NULL : chosen(arena, choices, count, chooser, diagnostic);
            if (!choice)
                return NULL;
            text_printf(&text, needs_brackets(before, lexer.token) ? "(%s)" : "%s", choice);
        }
        before = token;
    }
    text_add(&text, copied);
    return lexer.failed ? NULL : text_string(&text);
}
