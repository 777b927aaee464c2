// A finding's tensors as grids: its inputs, and what was expected beside what came out.
#include <string.h>

#include "corpus/case/aliases.h"
#include "reports/html/sections.h"

enum { WIDEST_ROW = 16, MOST_TENSORS_SHOWN = 8 };

// `wrong` may be NULL.
static void add_tensor(Text *page, const char *label, const ContrastSide *side, int64_t first,
                       const bool *wrong, bool type_is_wrong) {
    Arena *arena = page->arena;
    const Lines *elements = &side->elements;
    int columns = side->row_length < WIDEST_ROW ? (int)side->row_length : WIDEST_ROW;
    markup(page, "<figure class='tensor'><figcaption>%s <code class='%s'>%s</code></figcaption>",
           label, type_is_wrong ? "wrong" : "", side->type);
    markup(page, "<div class='scroll'><table><tr>");
    for (int i = 0, in_row = 0; i < elements->count; i++, in_row++) {
        if (i > 0 &&
            (in_row == columns || (side->row_length && (first + i) % side->row_length == 0))) {
            markup(page, "</tr><tr>");
            in_row = 0;
        }
        if (wrong && wrong[i])
            markup(page, "<td><mark>%s</mark></td>", elements->lines[i]);
        else
            markup(page, "<td>%s</td>", elements->lines[i]);
    }
    markup(page, "</tr></table></div>");
    if (side->count == 0)
        markup(page, "<p class='faint'>no elements</p>");
    else if (elements->count < side->count)
        markup(page, "<p class='faint'>%d of %s, from position %s</p>", elements->count,
               markup_amount(arena, side->count, "element"), markup_number(arena, first));
    markup(page, "</figure>\n");
}

static void add_inputs(Text *page, const Case *subject, int run) {
    const Program *program = &subject->program;
    if (program->input_count == 0)
        return;
    markup(page, "<h4>Inputs of run %d of %d</h4><div class='tensors'>", run + 1,
           subject->run_count);
    for (int i = 0; i < program->input_count && i < MOST_TENSORS_SHOWN; i++) {
        ContrastSide side = contrast_side(page->arena, &subject->runs[run].inputs[i], 0);
        const char *name = program_input_name(program, i);
        Alias alias = run_alias(&subject->runs[run], i);
        if (alias.kind != ALIAS_NONE)
            name = arena_printf(page->arena, "%s, which is %s", name,
                                alias_text(page->arena, program, alias));
        add_tensor(page, name, &side, 0, NULL, false);
    }
    if (program->input_count > MOST_TENSORS_SHOWN)
        markup(page, "<p class='faint'>and %d more</p>", program->input_count - MOST_TENSORS_SHOWN);
    markup(page, "</div>\n");
}

static void add_contrast(Text *page, const Contrast *contrast) {
    bool types_differ = strcmp(contrast->expected.type, contrast->got.type) != 0;
    markup(page, "<h4>Difference in %s</h4><div class='tensors contrast'>", contrast->tensor);
    add_tensor(page, "Expected", &contrast->expected, contrast->first, contrast->wrong, false);
    add_tensor(page, "Got", &contrast->got, contrast->first, contrast->wrong, types_differ);
    markup(page, "</div>\n");
}

static void add_expected(Text *page, const Run *stored) {
    markup(page, "<h4>Expected</h4><div class='tensors'>");
    for (int i = 0; i < stored->output_count && i < MOST_TENSORS_SHOWN; i++) {
        ContrastSide side = contrast_side(page->arena, &stored->outputs[i], 0);
        add_tensor(page, arena_printf(page->arena, "output %d", i + 1), &side, 0, NULL, false);
    }
    markup(page, "</div>\n");
}

void tensors_add(Text *page, const Entry *entry, int run) {
    add_inputs(page, &entry->subject, run);
    if (entry->finding.contrast)
        add_contrast(page, entry->finding.contrast);
    else if (entry->subject.runs[run].outputs)
        add_expected(page, &entry->subject.runs[run]);
}
