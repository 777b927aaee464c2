// What went wrong, short enough to stand beside the program.
#include <stdlib.h>
#include <string.h>

#include "reports/html/sections.h"

enum { MOST_ELEMENTS = 6, MOST_LINES = 6, MOST_BYTES = 500 };

// "[1, 0]", by the sizes in a type such as "float32[2, 3]". The type is only text from a file, so
// the answer is a flat position wherever its sizes do not divide the count.
static const char *index_text(Arena *arena, const ContrastSide *side, int64_t position) {
    Text text = {arena};
    int64_t stride = side->count, rest = position;
    for (const char *at = strchr(side->type, '['); at && at[1] != ']'; at = strchr(at + 1, ',')) {
        int64_t size = strtoll(at + 1, NULL, 10);
        if (size <= 0 || size > stride || stride % size != 0)
            break;
        stride /= size;
        text_printf(&text, "%s%lld", text.length ? ", " : "", (long long)(rest / stride));
        rest %= stride;
    }
    return stride == 1 ? arena_printf(arena, "[%s]", text_string(&text))
                       : markup_number(arena, position);
}

static void add_pair(Text *page, const char *label, const char *expected, const char *got,
                     bool differs) {
    markup(page, "<tr><th scope='row'>%s</th>", label);
    if (differs)
        markup(page, "<td><mark>%s</mark></td><td><mark>%s</mark></td></tr>\n", expected, got);
    else
        markup(page, "<td>%s</td><td>%s</td></tr>\n", expected, got);
}

// All the elements of a small tensor, and the first wrong ones of another.
static void add_elements(Text *page, const Contrast *contrast) {
    const Lines *expected = &contrast->expected.elements, *got = &contrast->got.elements;
    bool is_small = contrast->expected.count <= MOST_ELEMENTS;
    int shown = 0;
    for (int i = 0; i < expected->count && i < got->count && shown < MOST_ELEMENTS; i++) {
        if (!is_small && !contrast->wrong[i])
            continue;
        add_pair(page, index_text(page->arena, &contrast->expected, contrast->first + i),
                 expected->lines[i], got->lines[i], contrast->wrong[i]);
        shown++;
    }
}

static void add_table(Text *page, const Contrast *contrast) {
    const char *expected = contrast->expected.type, *got = contrast->got.type;
    bool types_differ = strcmp(expected, got) != 0;
    markup(page,
           "<table class='difference'><tr><th>%s</th><th scope='col'>Expected</th>"
           "<th scope='col'>Got</th></tr>\n",
           contrast->tensor);
    add_pair(page, "type", expected, got, types_differ);
    if (!types_differ)
        add_elements(page, contrast);
    markup(page, "</table>");
}

// Whole lines, and at least the first.
static size_t excerpt_length(const char *message, int most_lines) {
    size_t length = strcspn(message, "\n");
    for (int lines = 1; lines < most_lines && message[length]; lines++) {
        size_t longer = length + 1 + strcspn(message + length + 1, "\n");
        if (longer > MOST_BYTES)
            break;
        length = longer;
    }
    return length;
}

bool difference_add(Text *page, const Finding *finding) {
    const char *message = finding->outcome.message, *phase = finding->outcome.phase;
    size_t length = excerpt_length(message, finding->contrast ? 1 : MOST_LINES);
    const char *excerpt = arena_string(page->arena, message, length);
    bool is_whole = !message[length];
    if (finding->contrast) {
        markup(page, "<h4>Difference</h4>");
        add_table(page, finding->contrast);
        markup(page, "<p class='faint'>%s</p>", excerpt);
    } else {
        markup(page, "<h4>%s%s%s</h4>", is_whole ? "Message" : "Start of the message",
               phase ? ", in " : "", phase ? phase : "");
        markup_code(page, excerpt, false);
    }
    return is_whole;
}
