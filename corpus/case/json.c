#include "corpus/case/json.h"

#include <ctype.h>
#include <string.h>

#include "corpus/case/json_syntax.h"
#include "corpus/case/name_table.h"

enum { LONGEST_QUOTED = 60 };

void json_print_string(Text *text, const char *string) {
    text_add_char(text, '"');
    while (*string) {
        static const char SPECIAL[] = "\"\\\n\r\t", ESCAPED[] = "\"\\nrt";
        const char *special = strchr(SPECIAL, *string);
        int length = utf8_length(string);
        if (special)
            text_printf(text, "\\%c", ESCAPED[special - SPECIAL]);
        else if (iscntrl((unsigned char)*string) || text_starts_ci_tag(string))
            text_printf(text, "\\u%04x", (unsigned)*string);
        else if (length)
            text_add_bytes(text, string, (size_t)length);
        else
            text_add(text, "\xef\xbf\xbd");
        string += length ? length : 1;
    }
    text_add_char(text, '"');
}

const char *json_quoted(Arena *arena, const char *string) {
    Text text = {arena};
    size_t length = strnlen(string, LONGEST_QUOTED);
    json_print_string(&text, arena_string(arena, string, length));
    text_add(&text, string[length] ? "..." : "");
    return text_string(&text);
}

static bool is_plain_key(const char *key) {
    size_t length = 0;
    while (isalnum((unsigned char)key[length]) || key[length] == '_')
        length++;
    return length && length <= LONGEST_QUOTED && !key[length];
}

static void print_path(Text *text, const JsonPath *path) {
    if (!path)
        return;
    print_path(text, path->parent);
    if (!path->key)
        text_printf(text, "[%lld]", (long long)path->index);
    else
        text_printf(text, "%s%s", path->parent ? "." : "",
                    is_plain_key(path->key) ? path->key : json_quoted(text->arena, path->key));
}

bool json_refuse(Diagnostic *diagnostic, const JsonPath *path, const char *format, ...) {
    Arena arena = {0};
    Text message = {&arena};
    print_path(&message, path);
    text_add(&message, path ? ": " : "");
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    diagnose(diagnostic, "%s", text_string(&message));
    arena_free(&arena);
    return false;
}

static bool check_keys(Arena *scratch, const cJSON *value, const JsonPath *path,
                       Diagnostic *diagnostic) {
    arena_reset(scratch);
    NameTable keys = {scratch};
    for (const cJSON *child = value->child; child && child->string; child = child->next) {
        if (name_table_get(&keys, child->string) >= 0)
            return json_refuse(diagnostic, path, "duplicate key %s",
                               json_quoted(scratch, child->string));
        name_table_set(&keys, child->string, 0);
    }
    int64_t index = 0;
    for (const cJSON *child = value->child; child; child = child->next, index++)
        if (child->child &&
            !check_keys(scratch, child, &(JsonPath){path, child->string, index}, diagnostic))
            return false;
    return true;
}

static bool build_tree(Arena *scratch, size_t length, Json *json, Diagnostic *diagnostic) {
    Text outline = {scratch};
    if (!json_syntax_check(json->text, length, &outline, diagnostic))
        return false;
    json->root = cJSON_ParseWithLength(text_string(&outline), outline.length);
    if (!json->root)
        return diagnose(diagnostic, "out of memory while reading JSON");
    if (check_keys(scratch, json->root, NULL, diagnostic))
        return true;
    json_close(json);
    return false;
}

bool json_open(Arena *arena, const void *bytes, size_t length, Json *json, Diagnostic *diagnostic) {
    const char *text = text_copy_as_utf8(arena, bytes, &length);
    if (!text)
        return diagnose(diagnostic, "the text is not valid UTF-16: save it as UTF-8");
    *json = (Json){.text = text};
    if (json_skip_space(json->text) == text + length)
        return diagnose(diagnostic, "the file is empty");
    Arena scratch = {0};
    bool built = build_tree(&scratch, length, json, diagnostic);
    arena_free(&scratch);
    return built;
}

void json_close(Json *json) {
    cJSON_Delete(json->root);
    json->root = NULL;
}

const char *json_source(const Json *json, const cJSON *value) {
    return cJSON_IsNumber(value) ? json->text + value->valueint : NULL;
}

static void print_source(Text *text, const char *at) {
    int open = 0;
    do {
        at = json_skip_space(at);
        const char *end = strchr("[],", *at) ? at + 1 : json_skip_scalar(at);
        text_add_bytes(text, at, (size_t)(end - at));
        text_add(text, *at == ',' ? " " : "");
        open += (*at == '[') - (*at == ']');
        at = end;
    } while (open);
}

static void print_container(Text *text, const Json *json, const cJSON *value) {
    text_add_char(text, cJSON_IsObject(value) ? '{' : '[');
    for (const cJSON *child = value->child; child; child = child->next) {
        if (child->string) {
            json_print_string(text, child->string);
            text_add(text, ": ");
        }
        json_print(text, json, child);
        text_add(text, child->next ? ", " : "");
    }
    text_add_char(text, cJSON_IsObject(value) ? '}' : ']');
}

void json_print(Text *text, const Json *json, const cJSON *value) {
    if (cJSON_IsNumber(value))
        print_source(text, json_source(json, value));
    else if (cJSON_IsString(value))
        json_print_string(text, value->valuestring);
    else if (cJSON_IsObject(value) || cJSON_IsArray(value))
        print_container(text, json, value);
    else
        text_add(text, cJSON_IsNull(value) ? "null" : cJSON_IsTrue(value) ? "true" : "false");
}
