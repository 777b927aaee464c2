#include "reports/html/markup.h"

#include <string.h>

#include "reports/escape.h"

static void add_escaped(Text *page, const char *text) {
    Arena scratch = {0};
    for (const char *at = escape_xml(&scratch, text); *at; at++) {
        if (*at == '\'')
            text_add(page, "&#39;");
        else
            text_add_char(page, *at);
    }
    arena_free(&scratch);
}

void markup(Text *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; *at; at++) {
        if (*at != '%' || *++at == '%') {
            text_add_char(page, *at);
        } else if (*at == 's') {
            add_escaped(page, va_arg(arguments, const char *));
        } else if (*at == 'd') {
            text_add_int(page, va_arg(arguments, int));
        } else if (strncmp(at, ".1f", 3) == 0) {
            text_printf(page, "%.1f", va_arg(arguments, double));
            at += 2;
        } else {
            bug("markup cannot write the format '%s'", format);
        }
    }
    va_end(arguments);
}

void markup_code(Text *page, const char *code, bool to_copy) {
    markup(page, "<div class='code%s'><pre>%s</pre></div>\n", to_copy ? " to-copy" : "", code);
}

const char *markup_number(Arena *arena, int64_t number) {
    if (number < 1000)
        return arena_printf(arena, "%lld", (long long)number);
    return arena_printf(arena, "%s,%03d", markup_number(arena, number / 1000),
                        (int)(number % 1000));
}

const char *markup_amount(Arena *arena, int64_t count, const char *noun) {
    return arena_printf(arena, "%s %s%s", markup_number(arena, count), noun, count == 1 ? "" : "s");
}

const char *markup_date(Arena *arena, Moment moment) {
    const char *text = moment_text(arena, moment), *time = strchr(text, 'T');
    return time ? arena_printf(arena, "%.*s %.5s UTC", (int)(time - text), text, time + 1) : text;
}
