#include "corpus/library/routines.h"

// library.mk defines EACH_FILE(X) as X(name) for every file, and the assembler reads them.
#define INCLUDE(name)                                                                              \
    __asm__(".pushsection .rodata\n"                                                               \
            "operator_file_" #name ": .incbin \"corpus/operators/" #name ".ops\"\n"                \
            ".byte 0\n"                                                                            \
            ".popsection");                                                                        \
    extern const char operator_file_##name[] __attribute__((visibility("hidden")));
EACH_FILE(INCLUDE)

#define ENTRY(name) {#name ".ops", operator_file_##name},
static const struct { const char *name, *text; } FILES[] = {EACH_FILE(ENTRY)};

static Arena arena;
static Routine *routines;
static int routine_count;

Arena *library_arena(void) {
    return &arena;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *after_line(const char *at) {
    at = strchrnul(at, '\n');
    return at + (*at == '\n');
}

static void find_routines(const char *file, const char *text) {
    const char *decorator = NULL;
    for (const char *at = text; *at; at = after_line(at)) {
        if (*at == '@')
            decorator = at;
        if (*at != 'd' || !starts_with(at, "def "))
            continue;
        const char *name = at + strlen("def ");
        bool hosted = decorator && starts_with(decorator, "@hosted");
        ARENA_PUSH(&arena, routines, routine_count,
                   (Routine){arena_string(&arena, name, strcspn(name, "(")), file,
                             hosted ? NULL : decorator, at, hosted});
        decorator = NULL;
    }
}

Routine *library_routines(int *count) {
    if (!routines)
        for (int i = 0; i < COUNT_OF(FILES); i++)
            find_routines(FILES[i].name, FILES[i].text);
    *count = routine_count;
    return routines;
}

Routine *library_function(const char *name, const char *file) {
    Routine *found = NULL;
    for (Routine *each = routines; each < routines + routine_count; each++) {
        if (each->decorator || *each->name != *name || strcmp(each->name, name) != 0)
            continue;
        if (each->file == file)
            return each;
        // The functions that all files share come before one that happens to have the same name.
        if (!found || strcmp(each->file, "common.ops") == 0)
            found = each;
    }
    return found;
}

static const char *statement_end(const char *at) {
    for (int depth = 0; *at && (*at != '\n' || depth > 0);) {
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        at = *at == '#' ? strchrnul(at, '\n') : *at == '\'' ? strchrnul(at + 1, '\'') + 1 : at + 1;
    }
    return at;
}

void library_read_line(const char *at, LibraryLine *line) {
    while (at[strspn(at, " ")] == '\n' || at[strspn(at, " ")] == '#')
        at = after_line(at);
    size_t indent = strspn(at, " ");
    line->indent = *at ? (int)indent : -1;
    line->start = at + indent;
    line->next = statement_end(line->start);
    line->lexer =
        lexer_start(&arena, arena_string(&arena, line->start, (size_t)(line->next - line->start)),
                    &line->trouble);
}

void library_check_line(const Routine *routine, LibraryLine *line) {
    if (!lexer_expect_end(&line->lexer))
        bug("corpus/operators/%s, in %s: %s", routine->file, routine->name, line->trouble.message);
}
