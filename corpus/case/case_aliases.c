// Reads the aliases of a run.
#include <string.h>

#include "corpus/case/aliases.h"
#include "corpus/case/case_reader.h"

static bool parse_alias(CaseReader *file, const cJSON *value, const JsonPath *path, Alias *alias) {
    const char *text = cJSON_GetStringValue(value);
    if (!text)
        return json_refuse(file->diagnostic, path,
                           "must be an earlier input, such as \"x\", or a view of all of it, "
                           "\"x" ALIAS_VIEW_SUFFIX "\"");
    size_t length = strcspn(text, "[");
    if (text[length] && strcmp(text + length, ALIAS_VIEW_SUFFIX) != 0)
        return json_refuse(file->diagnostic, path,
                           "is %s, but the only view that an input can be is " ALIAS_VIEW_SUFFIX,
                           json_quoted(file->scratch, text));
    *alias = (Alias){text[length] ? ALIAS_VIEW : ALIAS_SAME,
                     case_read_input_name(file, arena_string(file->scratch, text, length), path)};
    return alias->of >= 0;
}

// Pointing backwards only, aliases can form no cycle.
static bool check_alias(CaseReader *file, const JsonPath *path, const Run *run, int input) {
    const Program *program = &file->subject->program;
    int other = run->aliases[input].of;
    const char *name = program_input_name(program, other);
    if (other == input)
        return json_refuse(file->diagnostic, path, "an input cannot be an alias of itself");
    if (other > input)
        return json_refuse(file->diagnostic, path,
                           "%s is declared later, and an input can only be an alias of an earlier "
                           "one",
                           name);
    const char *obstacle = alias_obstacle(program, run, input, other);
    if (!obstacle && !tensor_identical(&run->inputs[input], &run->inputs[other]))
        obstacle = "their data differ";
    return !obstacle ||
           json_refuse(file->diagnostic, path, "cannot share memory with %s: %s", name, obstacle);
}

bool case_read_aliases(CaseReader *file, const cJSON *aliases, const JsonPath *path, Run *run) {
    if (!cJSON_IsObject(aliases))
        return json_refuse(file->diagnostic, path, "must be an object such as {\"y\": \"x\"}");
    if (aliases->child)
        run->aliases = ARENA_ARRAY(file->arena, Alias, file->subject->program.input_count);
    for (const cJSON *member = aliases->child; member; member = member->next) {
        const JsonPath *place = JSON_KEY(path, member->string);
        int input = case_read_input_name(file, member->string, path);
        if (input < 0 || !parse_alias(file, member, place, &run->aliases[input]) ||
            !check_alias(file, place, run, input))
            return false;
    }
    return true;
}
