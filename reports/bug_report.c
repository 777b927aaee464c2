#include "reports/bug_report.h"

#include <string.h>

#include "corpus/case/aliases.h"
#include "corpus/case/printer.h"
#include "corpus/case/settings.h"
#include "reports/escape.h"

enum { LONGEST_TITLE_PROGRAM = 90, ELEMENTS_SHOWN = 16 };

static const char *const FAILINGS[VERDICT_COUNT] = {
    [VERDICT_PASS] = "no failure",
    [VERDICT_WRONG_VALUE] = "wrong result",
    [VERDICT_WRONG_SHAPE] = "wrong shape",
    [VERDICT_WRONG_DTYPE] = "wrong dtype",
    [VERDICT_CRASH] = "crash",
    [VERDICT_ERROR] = "error",
    [VERDICT_TIMEOUT] = "hang",
};

static void add_title(Text *page, const BugReport *report, const Source *source) {
    Arena *arena = page->arena;
    Text program = {arena};
    for (int i = 0; i < source->program.count; i++)
        text_printf(&program, "%s%s", i ? "; " : "", source->program.lines[i]);
    const char *summary =
        arena_printf(arena, "%.*s%s", LONGEST_TITLE_PROGRAM, text_string(&program),
                     program.length > LONGEST_TITLE_PROGRAM ? " ..." : "");
    text_printf(page, "# %s: %s for %s\n\n", escape_markdown_code(arena, report->backend),
                FAILINGS[report->outcome->verdict], escape_markdown_code(arena, summary));
}

static void add_tensor(Text *text, const char *name, const Tensor *tensor) {
    int64_t count = tensor_count(tensor);
    text_printf(text, "  %s: %s%s = [", name, dtype_name(tensor->dtype),
                shape_text(text->arena, &tensor->shape));
    for (int64_t at = 0; at < count && at < ELEMENTS_SHOWN; at++) {
        text_add(text, at ? ", " : "");
        tensor_print_element(text, tensor, at);
    }
    text_add(text, count > ELEMENTS_SHOWN ? ", ...]\n" : "]\n");
}

static const char *expected_text(Arena *arena, const Case *subject) {
    const Program *program = &subject->program;
    Text text = {arena};
    for (int number = 0; number < subject->run_count; number++) {
        const Run *run = &subject->runs[number];
        text_printf(&text, "run %d\n", number + 1);
        for (int i = 0; i < program->input_count; i++)
            add_tensor(&text, program_input_name(program, i), &run->inputs[i]);
        for (int i = 0; i < run->output_count; i++)
            add_tensor(&text, arena_printf(arena, "output %d", i + 1), &run->outputs[i]);
        for (int i = 0; run->mutated && i < program->input_count; i++)
            if (run->mutated[i].data)
                add_tensor(&text,
                           arena_printf(arena, "%s afterwards", program_input_name(program, i)),
                           &run->mutated[i]);
    }
    return text_string(&text);
}

static void add_got(Text *page, const Outcome *outcome) {
    Arena *arena = page->arena;
    text_add(page, "## Got\n\n");
    if (outcome->verdict == VERDICT_PASS) {
        text_add(page, "The expected results.\n");
        return;
    }
    if (outcome->phase)
        text_printf(page, "It fails in the phase %s.\n",
                    escape_markdown_code(arena, outcome->phase));
    if (outcome->layer)
        text_printf(page, "The first layer that fails is %s.\n",
                    escape_markdown_code(arena, outcome->layer));
    text_printf(page, "%s%s", outcome->phase || outcome->layer ? "\n" : "",
                escape_markdown_block(arena, "", outcome->message));
}

const char *bug_report_markdown(Arena *arena, const BugReport *report) {
    Source source = program_print(arena, &report->subject->program);
    Text page = {arena}, program = {arena};
    for (int i = 0; i < source.inputs.count; i++)
        text_printf(&program, "# %s\n", source.inputs.lines[i]);
    text_add(&program, aliases_comments(arena, report->subject));
    text_add(&program, settings_comments(arena, &report->subject->settings));
    for (int i = 0; i < source.program.count; i++)
        text_printf(&program, "%s\n", source.program.lines[i]);
    add_title(&page, report, &source);
    text_printf(&page, "%s\n## Versions\n\n%s\n\n",
                escape_markdown_block(arena, "python", text_string(&program)),
                escape_markdown_code(arena, report->version));
    text_printf(&page, "## Expected\n\n%s\n",
                escape_markdown_block(arena, "", expected_text(arena, report->subject)));
    add_got(&page, report->outcome);
    text_printf(&page, "\n## Script\n\n%s exits non-zero while the bug is there.\n\n%s",
                escape_markdown_code(arena, report->command),
                escape_markdown_block(arena, "python", report->script));
    return text_string(&page);
}
