// The settings of a case, and their form in its file: docs/settings.md.
#ifndef EDGEWISE_CASE_SETTINGS_H
#define EDGEWISE_CASE_SETTINGS_H

#include "corpus/case/case.h"
#include "corpus/case/json.h"

#define SETTINGS_KEY "compiler_settings"

// `value` is that field, or NULL.
bool settings_read(Arena *arena, const Json *json, const cJSON *value, Settings *settings,
                   Diagnostic *diagnostic);
void settings_print_json(Text *text, const Settings *settings);

// "freezing=on, threads=4"
const char *settings_text(Arena *arena, const Settings *settings);

// A line of Python comment for each, such as "# inductor is run with freezing=on".
const char *settings_comments(Arena *arena, const Settings *settings);

Settings settings_copy(Arena *arena, const Settings *settings);
Settings settings_without(Arena *arena, const Settings *settings, int place);

#endif
