#include "corpus/case/pytorch_names.h"

#include <string.h>

__asm__(".pushsection .rodata\n"
        "pytorch_names_text: .incbin \"corpus/case/pytorch_names.txt\"\n"
        ".byte 0\n"
        ".popsection");
extern const char pytorch_names_text[] __attribute__((visibility("hidden")));

static const struct {
    const char *mark, *sentence;
} REASONS[] = {
    {"random", "the language has no random numbers"},
    {"complex", "the language has no complex numbers"},
    {"quantization", "the language has no quantization"},
    {"control", "the language has no control flow"},
};

static bool has_line(Arena *arena, const char *name, const char *then) {
    return strstr(pytorch_names_text, arena_printf(arena, "\n%s%s", name, then));
}

const char *pytorch_why_left_out(Arena *arena, const char *name) {
    for (int i = 0; i < COUNT_OF(REASONS); i++)
        if (has_line(arena, name, arena_printf(arena, " %s\n", REASONS[i].mark)))
            return REASONS[i].sentence;
    return has_line(arena, name, "\n") || has_line(arena, name, ".")
               ? "docs/language.md lists the operators"
               : NULL;
}

static SchemaArgument read_argument(char *word, bool keyword_only) {
    SchemaArgument argument = {strsep(&word, ":"), .keyword_only = keyword_only};
    char *kind = strsep(&word, "=");
    argument.fallback = word;
    argument.takes_none = strchr(kind, '?');
    argument.kind = strsep(&kind, "?");
    return argument;
}

static const Schema *read_schema(Arena *arena, const char *start) {
    Schema *schema = ARENA_NEW(arena, Schema);
    schema->rest = strchr(start, '\n');
    char *line = arena_string(arena, start, (size_t)(schema->rest - start));
    schema->name = strsep(&line, ".");
    schema->overload = strsep(&line, " ");
    schema->is_core = strcmp(strsep(&line, " "), "core") == 0;
    for (bool keyword_only = false; line && schema->count < MOST_SCHEMA_ARGUMENTS;) {
        char *word = strsep(&line, " ");
        keyword_only |= *word == '*';
        if (*word != '*')
            schema->arguments[schema->count++] = read_argument(word, keyword_only);
    }
    return schema;
}

static const Schema *find_schema(Arena *arena, const char *from, const char *name) {
    if (name) {
        const char *found = strstr(from, arena_printf(arena, "\n%s.", name));
        return found ? read_schema(arena, found + 1) : NULL;
    }
    for (const char *line = strchr(from, '\n') + 1; *line; line = strchr(line, '\n') + 1)
        if (line[strcspn(line, ". \n")] == '.')
            return read_schema(arena, line);
    return NULL;
}

const Schema *schema_first(Arena *arena, const char *name) {
    return find_schema(arena, pytorch_names_text, name);
}

const Schema *schema_next(Arena *arena, const Schema *schema, const char *name) {
    return find_schema(arena, schema->rest, name);
}

int schema_rows(const Schema *schema, bool *in_place, unsigned *spellings) {
    static const struct {
        const char *prefix;
        Spelling spelling;
    } MODULES[] = {{"linalg_", SPELL_LINALG}, {"special_", SPELL_SPECIAL}};
    const char *name = schema->name;
    *spellings = 1 << SPELL_ATEN | FORM_FUNCTION | FORM_METHOD | FORM_FUNCTIONAL;
    for (int i = 0; i < COUNT_OF(MODULES); i++) {
        if (strncmp(name, MODULES[i].prefix, strlen(MODULES[i].prefix)) == 0) {
            name += strlen(MODULES[i].prefix);
            *spellings = 1U << MODULES[i].spelling;
        }
    }
    return op_called(name, strlen(name), in_place);
}

static bool has_argument(const Schema *schema, const char *name) {
    for (int i = 0; i < schema->count; i++)
        if (strcmp(schema->arguments[i].name, name) == 0)
            return true;
    return false;
}

// By name; and where Python has another name for a required argument, by position.
int schema_slot(const Schema *schema, int argument, OpId op) {
    const SchemaArgument *wanted = &schema->arguments[argument];
    int slot = op_param_named(op, wanted->name);
    if (slot >= 0)
        return slot;
    slot = strcmp(wanted->name, "self") == 0 && op_self(op) ? op_self(op) : argument;
    if (slot >= OPS[op].param_count || wanted->fallback || wanted->keyword_only)
        return -1;
    return OPS[op].params[slot].keyword_only || has_argument(schema, OPS[op].params[slot].name)
               ? -1
               : slot;
}
