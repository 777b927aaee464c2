#include "reports/bug_report.h"

#include <string.h>

#include "corpus/case/aliases.h"
#include "corpus/case/printer.h"
#include "corpus/case/settings.h"
#include "reports/escape.h"
#include "reports/title.h"
#include "reports/trackers.h"

static const char *const FAILINGS[VERDICT_COUNT] = {
    [VERDICT_PASS] = "gives the right results",
    [VERDICT_WRONG_VALUE] = "runs without an error, but returns wrong values",
    [VERDICT_WRONG_SHAPE] = "runs without an error, but returns the wrong shape",
    [VERDICT_WRONG_DTYPE] = "runs without an error, but returns the wrong dtype",
    [VERDICT_CRASH] = "crashes",
    [VERDICT_ERROR] = "raises an error",
    [VERDICT_TIMEOUT] = "hangs",
};

// Markdown, HTML and mentions mean nothing in plain words.
static bool is_plain(const char *text) {
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 ,-";
    return !text[strspn(text, PLAIN)];
}

static void add_title(Text *page, const BugReport *report, const Tracker *tracker) {
    Arena *arena = page->arena;
    Traits traits = traits_essential(arena, report->subject);
    const char *title = arena_printf(arena, "%s%s", tracker->tag,
                                     title_make(arena, report->outcome, &traits,
                                                settings_text(arena, &report->subject->settings)));
    text_printf(page, "# %s\n\n", is_plain(title) ? title : escape_markdown_code(arena, title));
}

static void add_code(Text *page, const char *before, const char *code, const char *after) {
    if (code)
        text_printf(page, "%s%s%s", before, escape_markdown_code(page->arena, code), after);
}

static void add_summary(Text *page, const BugReport *report) {
    const Outcome *outcome = report->outcome;
    text_printf(page, "The program %s", FAILINGS[outcome->verdict]);
    add_code(page, " in the phase ", outcome->phase, "");
    text_add(page, ".");
    add_code(page, " The culprit is ", outcome->culprit, ".");
    if (outcome->layer && strcmp(outcome->layer, LAYER_UNOPTIMIZED) == 0)
        text_add(page, " It does so with optimizations off too.");
    else
        add_code(page, " The first layer that shows it is ", outcome->layer, ".");
    if (report->subject->settings.count)
        add_code(page, " It needs ", settings_text(page->arena, &report->subject->settings), ".");
    text_add(page, "\n\n");
    if (outcome->message && verdict_is_wrong_result(outcome->verdict))
        text_printf(page, "%s\n", escape_markdown_block(page->arena, "", outcome->message));
}

static void add_expected(Text *page, const BugReport *report) {
    text_printf(page, "It should %s what eager PyTorch gives for the same program.\n\n",
                verdict_is_wrong_result(report->outcome->verdict) ? "give" : "run, and give");
}

static void add_program(Text *page, const BugReport *report) {
    Arena *arena = page->arena;
    Source source = program_print(arena, &report->subject->program);
    Text program = {arena};
    for (int i = 0; i < source.inputs.count; i++)
        text_printf(&program, "# %s\n", source.inputs.lines[i]);
    text_add(&program, aliases_comments(arena, report->subject));
    text_add(&program, settings_comments(arena, &report->subject->settings));
    for (int i = 0; i < source.program.count; i++)
        text_printf(&program, "%s\n", source.program.lines[i]);
    text_printf(page, "In PyTorch, the program is:\n\n%s\n",
                escape_markdown_block(arena, "python", text_string(&program)));
}

static void add_script(Text *page, const BugReport *report) {
    add_code(page, "Run this script with ", report->command, ":\n\n");
    text_printf(page, "%s\n", escape_markdown_block(page->arena, "python", report->script));
}

static void add_log(Text *page, const BugReport *report) {
    const char *log = report->log ? report->log : report->outcome->message;
    if (report->outcome->verdict == VERDICT_PASS)
        text_add(page, "There is no error.\n\n");
    else
        text_printf(page, "%s\n\n%s\n",
                    report->log ? "The script prints:"
                                : "The script did not fail in this way when it was tried. This is "
                                  "the failure that was seen before:",
                    escape_markdown_block(page->arena, "", log));
}

static void add_facts(Text *page, const BugReport *report, unsigned parts) {
    size_t before = page->length;
    if (parts & PART_VERSION) {
        add_code(page, "- Packages: ", report->version, "\n");
        add_code(page, "- Python: ", report->python, "\n");
    }
    add_code(page, "- System: ", parts & PART_SYSTEM ? report->system : NULL, "\n");
    add_code(page, "- Processor: ", parts & PART_PROCESSOR ? report->processor : NULL, "\n");
    if (parts & PART_BACKEND)
        add_code(page, "- Backend: ", report->backend,
                 strchr(report->backend, ':') ? "\n" : ", on its default device\n");
    text_add(page, page->length > before ? "\n" : "");
}

static void add_section(Text *page, const BugReport *report, const Section *section) {
    static const struct {
        Part part;
        void (*add)(Text *, const BugReport *);
    } WRITERS[] = {{PART_SUMMARY, add_summary},
                   {PART_EXPECTED, add_expected},
                   {PART_PROGRAM, add_program},
                   {PART_SCRIPT, add_script},
                   {PART_LOG, add_log}};
    text_printf(page, "### %s\n\n", section->heading);
    if (section->answer)
        text_printf(page, "%s\n\n", section->answer);
    for (size_t i = 0; i < sizeof WRITERS / sizeof *WRITERS; i++)
        if (section->parts & WRITERS[i].part)
            WRITERS[i].add(page, report);
    add_facts(page, report, section->parts);
}

const char *bug_report_markdown(Arena *arena, const BugReport *report) {
    const Tracker *tracker = tracker_for(report->backend);
    Text page = {arena};
    add_title(&page, report, tracker);
    for (const Section *section = tracker->sections; section->heading; section++)
        add_section(&page, report, section);
    return arena_string(arena, page.bytes, page.length - 1);
}
