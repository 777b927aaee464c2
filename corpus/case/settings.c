#include "corpus/case/settings.h"

#include <ctype.h>

static const char *copy_text(Arena *arena, const char *text) {
    return arena_string(arena, text, strlen(text));
}

// People write `"threads": 4` as readily as `"threads": "4"`.
static const char *read_value(Arena *arena, const Json *json, const cJSON *value) {
    if (cJSON_IsString(value))
        return copy_text(arena, value->valuestring);
    if (!cJSON_IsNumber(value))
        return NULL;
    Text digits = {arena};
    json_print(&digits, json, value);
    return text_string(&digits);
}

static bool is_one_line(const char *text) {
    while (*text && !iscntrl((unsigned char)*text))
        text++;
    return !*text;
}

bool settings_read(Arena *arena, const Json *json, const cJSON *value, Settings *settings,
                   Diagnostic *diagnostic) {
    static const char FORM[] =
        "must be an object, as in \"" SETTINGS_KEY "\": {\"inductor\": {\"freezing\": \"on\"}}";
    const JsonPath *root = JSON_KEY(NULL, SETTINGS_KEY);
    Setting *items = NULL;
    int count = 0;
    if (value && !cJSON_IsObject(value))
        return json_refuse(diagnostic, root, "%s", FORM);
    for (const cJSON *backend = value ? value->child : NULL; backend; backend = backend->next) {
        const JsonPath *path = JSON_KEY(root, backend->string);
        if (!cJSON_IsObject(backend))
            return json_refuse(diagnostic, path, "%s", FORM);
        for (const cJSON *option = backend->child; option; option = option->next) {
            Setting setting = {copy_text(arena, backend->string), copy_text(arena, option->string),
                               read_value(arena, json, option)};
            if (!setting.value)
                return json_refuse(diagnostic, JSON_KEY(path, option->string),
                                   "must be the option's value as a string, such as \"on\"");
            if (!is_one_line(setting.backend) || !is_one_line(setting.key) ||
                !is_one_line(setting.value))
                return json_refuse(diagnostic, path,
                                   "has a control character in a name or a value");
            ARENA_PUSH(arena, items, count, setting);
        }
    }
    *settings = (Settings){count, items};
    return true;
}

static bool is_first_of_backend(const Settings *settings, const Setting *setting) {
    const Setting *first = settings->items;
    while (strcmp(first->backend, setting->backend) != 0)
        first++;
    return first == setting;
}

void settings_print_json(Text *text, const Settings *settings) {
    const Setting *end = settings->items + settings->count;
    text_add_char(text, '{');
    for (const Setting *first = settings->items; first < end; first++) {
        if (!is_first_of_backend(settings, first))
            continue;
        text_add(text, first == settings->items ? "" : ", ");
        json_print_string(text, first->backend);
        for (const Setting *setting = first; setting < end; setting++) {
            if (strcmp(setting->backend, first->backend) != 0)
                continue;
            text_add(text, setting == first ? ": {" : ", ");
            json_print_string(text, setting->key);
            text_add(text, ": ");
            json_print_string(text, setting->value);
        }
        text_add_char(text, '}');
    }
    text_add_char(text, '}');
}

const char *settings_text(Arena *arena, const Settings *settings) {
    Text text = {arena};
    for (int i = 0; i < settings->count; i++)
        text_printf(&text, "%s%s=%s", i ? ", " : "", settings->items[i].key,
                    settings->items[i].value);
    return text_string(&text);
}

const char *settings_comments(Arena *arena, const Settings *settings) {
    Text text = {arena};
    for (int i = 0; i < settings->count; i++)
        text_printf(&text, "# %s is run with %s=%s\n", settings->items[i].backend,
                    settings->items[i].key, settings->items[i].value);
    return text_string(&text);
}

Settings settings_without(Arena *arena, const Settings *settings, int place) {
    Setting *items = NULL;
    int count = 0;
    for (int i = 0; i < settings->count; i++) {
        const Setting *setting = &settings->items[i];
        if (i != place)
            ARENA_PUSH(arena, items, count,
                       (Setting){copy_text(arena, setting->backend), copy_text(arena, setting->key),
                                 copy_text(arena, setting->value)});
    }
    return (Settings){count, items};
}

Settings settings_copy(Arena *arena, const Settings *settings) {
    return settings_without(arena, settings, -1);
}
