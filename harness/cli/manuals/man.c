// The tables in roff.
#include "harness/cli/manuals/manuals.h"
#include "harness/support/version.h"

// A hyphen within a word must stay one that can be pasted into a shell.
static void add_words(Text *page, const char *text) {
    text_add(page, "\\&");
    for (; *text; text++) {
        if (*text == '-' || *text == '\\')
            text_add(page, *text == '-' ? "\\-" : "\\e");
        else
            text_add_char(page, *text == '\n' ? ' ' : *text);
    }
}

static void add_item(Text *page, const char *name, const char *value, const char *meaning) {
    text_add(page, ".TP\n\\fB");
    add_words(page, name);
    if (value) {
        text_add(page, " \\fI");
        add_words(page, value);
    }
    text_add(page, "\\fR\n");
    add_words(page, meaning);
    text_add(page, "\n");
}

void man_title(Text *page) {
    text_add(page, ".TH EDGEWISE 1 \"\" \"edgewise " EDGEWISE_VERSION "\" \"User Commands\"\n");
}

static void add_flags(Text *page, const Command *command) {
    for (Flag flag = 0; (int)flag < FLAG_COUNT; flag++) {
        const FlagInfo *info = flag_info(flag);
        bool is_common = flag == FLAG_JSON || flag == FLAG_HELP || flag == FLAG_VERSION;
        if (command_takes(command, flag) && !is_common)
            add_item(page,
                     info->letter ? arena_printf(page->arena, "-%c, %s", info->letter, info->name)
                                  : info->name,
                     info->value, info->help);
    }
}

void man_commands(Text *page) {
    for (const Command *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++) {
        text_add(page, ".SS \"");
        add_words(page, arena_printf(page->arena, "%s%s%s", command->name,
                                     *command->usage ? " " : "", command->usage));
        text_add(page, "\"\n");
        add_words(page, command->details);
        text_add(page, "\n");
        add_flags(page, command);
    }
}

void man_backends(Text *page) {
    for (int i = 0; i < backend_count(); i++)
        add_item(page, backend_at(i)->name, NULL, backend_at(i)->summary);
}
