// Printing for people: colour, indentation and the phrases that several commands share.
#include "harness/support/console.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "corpus/case/aliases.h"
#include "corpus/case/printer.h"
#include "corpus/case/settings.h"
#include "reports/escape.h"

static const char *const COLOURS[] = {
    [STYLE_GOOD] = "\033[32m", [STYLE_BAD] = "\033[1;31m", [STYLE_NOTICE] = "\033[33m"};

bool console_is_live(FILE *stream) {
    const char *terminal = getenv("TERM");
    return isatty(fileno(stream)) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static bool takes_colour(FILE *stream) {
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && console_is_live(stream);
}

PRINTF_LIKE(3, 0)
static void print(FILE *stream, Style style, const char *format, va_list arguments) {
    Arena scratch = {0};
    Text text = {&scratch};
    text_vprintf(&text, format, arguments);
    const char *safe = escape_log(&scratch, text_string(&text));
    if (style != STYLE_PLAIN && takes_colour(stream))
        fprintf(stream, "%s%s\033[0m", COLOURS[style], safe);
    else
        fputs(safe, stream);
    arena_free(&scratch);
}

void console_print(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print(stream, STYLE_PLAIN, format, arguments);
    va_end(arguments);
}

void console_styled(FILE *stream, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print(stream, style, format, arguments);
    va_end(arguments);
}

void console_block(FILE *stream, const char *text) {
    while (*text) {
        size_t length = strcspn(text, "\n");
        console_print(stream, "%s%.*s\n", length ? "    " : "", (int)length, text);
        text += length + (text[length] == '\n');
    }
}

void console_error(const char *message) {
    fflush(stdout); // keeps the order in a log that has both streams
    console_print(stderr, "edgewise: %s\n", message);
}

void console_outcome(FILE *stream, const Outcome *outcome) {
    Style style = verdict_is_divergence(outcome->verdict) ? STYLE_BAD : STYLE_NOTICE;
    console_styled(stream, outcome->verdict == VERDICT_PASS ? STYLE_GOOD : style, "%s",
                   verdict_name(outcome->verdict));
    if (outcome->phase)
        console_print(stream, " in %s", outcome->phase);
    if (outcome->layer && strcmp(outcome->layer, LAYER_UNOPTIMIZED) == 0)
        console_print(stream, ", with every optional pass off too");
    else if (outcome->layer && strcmp(outcome->layer, LAYER_PACK) == 0)
        console_print(stream, ", only in a pack");
    else if (outcome->layer)
        console_print(stream, ", first in the layer %s", outcome->layer);
    if (outcome->flaky)
        console_print(stream, " (flaky)");
}

const char *console_tally(Arena *arena, const int64_t counts[VERDICT_COUNT]) {
    Text text = {arena};
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (verdict == VERDICT_PASS || counts[verdict] > 0)
            text_printf(&text, "%s%lld %s", text.length ? ", " : "", (long long)counts[verdict],
                        verdict_name((Verdict)verdict));
    return text_string(&text);
}

const char *console_amount(Arena *arena, int64_t count, const char *noun) {
    return arena_printf(arena, "%lld %s%s", (long long)count, noun, count == 1 ? "" : "s");
}

const char *console_program(Arena *arena, const Case *subject) {
    Source source = program_print(arena, &subject->program);
    if (subject->written_program.count > 0)
        source.program = subject->written_program;
    Text text = {arena};
    for (int i = 0; i < source.inputs.count; i++) {
        const Input *input = &subject->program.inputs[i];
        text_printf(&text, "# %s%s%s\n", source.inputs.lines[i], input->layout ? ", strided" : "",
                    input->constant ? ", constant" : "");
    }
    text_add(&text, aliases_comments(arena, subject));
    text_add(&text, settings_comments(arena, &subject->settings));
    for (int i = 0; i < source.program.count; i++)
        text_printf(&text, "%s\n", source.program.lines[i]);
    return text_string(&text);
}
