// Usage: fill-template TEMPLATE
// Prints the template, with each line @NAME@ replaced as manuals.h says.
#include <string.h>

#include "corpus/case/files.h"
#include "harness/cli/manuals/manuals.h"

enum { LARGEST_TEMPLATE = 1 << 20 };

static const struct {
    const char *line;
    void (*write)(Text *text);
} PARTS[] = {{"@MAN_TITLE@", man_title},       {"@MAN_COMMANDS@", man_commands},
             {"@MAN_BACKENDS@", man_backends}, {"@BASH_CASES@", bash_cases},
             {"@ZSH_CASES@", zsh_cases},       {"@FISH_RULES@", fish_rules}};

static bool add_line(Text *filled, const char *line, Diagnostic *diagnostic) {
    for (int i = 0; i < COUNT_OF(PARTS); i++) {
        if (strcmp(line, PARTS[i].line) == 0) {
            PARTS[i].write(filled);
            return true;
        }
    }
    text_printf(filled, "%s\n", line);
    return *line != '@' || diagnose(diagnostic, "there is no part %s", line);
}

int main(int argc, char **argv) {
    Arena arena = {0};
    Text template = {&arena}, filled = {&arena};
    Diagnostic diagnostic;
    bool going = argc == 2 ? file_read(argv[1], LARGEST_TEMPLATE, &template, &diagnostic)
                           : diagnose(&diagnostic, "usage: fill-template TEMPLATE");
    for (char *rest = template.bytes; going && rest && *rest;)
        going = add_line(&filled, strsep(&rest, "\n"), &diagnostic);
    going = going && ((fputs(text_string(&filled), stdout) >= 0 && fflush(stdout) == 0) ||
                      diagnose(&diagnostic, "cannot write standard output"));
    arena_free(&arena);
    if (!going)
        fprintf(stderr, "fill-template: %s\n", diagnostic.message);
    return going ? EXIT_CLEAN : EXIT_TROUBLE;
}
