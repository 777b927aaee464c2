// JSON documents, read strictly and without loss: cJSON holds the structure and the strings, while
// numbers and tensor data stay in the text, digit for digit.
#ifndef EDGEWISE_JSON_H
#define EDGEWISE_JSON_H

#include <cjson/cJSON.h>

#include "corpus/case/text.h"

// The way from the root to a value, such as runs[1].inputs.x. NULL is the root.
typedef struct JsonPath JsonPath;
struct JsonPath {
    const JsonPath *parent;
    const char *key; // NULL for an item of an array
    int64_t index;
};

#define JSON_KEY(parent, key) (&(const JsonPath){parent, key})
#define JSON_ITEM(parent, index) (&(const JsonPath){parent, NULL, index})

typedef struct {
    cJSON *root;
    const char *text;
} Json;

// Reads UTF-8 or UTF-16, with or without a byte order mark. Refuses duplicate keys, and all that
// json_syntax_check does. A document that was read must be closed, and needs `arena` until then.
bool json_open(Arena *arena, const void *bytes, size_t length, Json *json, Diagnostic *diagnostic);
void json_close(Json *json);

// NULL if there is none, or if `object` is no object.
static inline const cJSON *json_member(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

// Where a number or a "data" array stands in the text; NULL for any other value. cJSON takes both
// for numbers, whose values mean nothing.
const char *json_source(const Json *json, const cJSON *value);

// Appends the value on one line.
void json_print(Text *text, const Json *json, const cJSON *value);
// Appends a quoted string, with U+FFFD for each byte that is not UTF-8.
void json_print_string(Text *text, const char *string);

// `string` for a message: quoted, escaped, and cut short if it is long.
const char *json_quoted(Arena *arena, const char *string);

// As diagnose, with the path in front.
bool json_refuse(Diagnostic *diagnostic, const JsonPath *path, const char *format, ...)
    PRINTF_LIKE(3, 4);

#endif
