// The cJSON helpers of document.h.
#include "reports/document.h"

#include <math.h>
#include <string.h>

#include "reports/escape.h"

static cJSON *allocated(cJSON *value) {
    if (!value)
        bug("out of memory");
    return value;
}

static cJSON *new_text(const char *text) {
    Arena scratch = {0};
    cJSON *value = cJSON_CreateString(escape_utf8(&scratch, text));
    arena_free(&scratch);
    return allocated(value);
}

void document_set(cJSON *object, const char *key, cJSON *value) {
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    if (!cJSON_AddItemToObject(object, key, value))
        bug("out of memory");
}

void document_set_text(cJSON *object, const char *key, const char *text) {
    if (text)
        document_set(object, key, new_text(text));
}

void document_set_count(cJSON *object, const char *key, int64_t count) {
    Arena scratch = {0};
    document_set(object, key, cJSON_CreateRaw(arena_printf(&scratch, "%lld", (long long)count)));
    arena_free(&scratch);
}

void document_set_flag(cJSON *object, const char *key, bool flag) {
    document_set(object, key, cJSON_CreateBool(flag));
}

void document_set_seconds(cJSON *object, const char *key, double seconds) {
    document_set(object, key, cJSON_CreateNumber(ceil(seconds * 1000) / 1000));
}

void document_set_lines(cJSON *object, const char *key, const Lines *lines) {
    cJSON *array = document_list(object, key);
    for (int i = 0; i < lines->count; i++)
        document_append_text(array, lines->lines[i]);
}

void document_add_counts(cJSON *object, const char *key, const int64_t *counts, int count) {
    Arena scratch = {0};
    Text row = {&scratch};
    for (int i = 0; i < count; i++) {
        text_add_char(&row, i ? ',' : '[');
        text_add_int(&row, counts[i]);
    }
    text_add(&row, count ? "]" : "[]");
    allocated(cJSON_AddRawToObject(object, key, text_string(&row)));
    arena_free(&scratch);
}

cJSON *document_list(cJSON *object, const char *key) {
    cJSON *array = allocated(cJSON_CreateArray());
    document_set(object, key, array);
    return array;
}

cJSON *document_append(cJSON *array) {
    cJSON *object = allocated(cJSON_CreateObject());
    cJSON_AddItemToArray(array, object);
    return object;
}

void document_append_text(cJSON *array, const char *text) {
    cJSON_AddItemToArray(array, new_text(text));
}

cJSON *document_section(cJSON *object, const char *key) {
    if (!cJSON_IsObject(cJSON_GetObjectItemCaseSensitive(object, key)))
        document_set(object, key, cJSON_CreateObject());
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

const char *document_text(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

int64_t document_count(const cJSON *object, const char *key) {
    return document_as_count(cJSON_GetObjectItemCaseSensitive(object, key));
}

int64_t document_as_count(const cJSON *value) {
    if (!value || !cJSON_IsNumber(value))
        return -1;
    double number = value->valuedouble;
    return number >= 0 && number <= 0x1p53 && number == floor(number) ? (int64_t)number : -1;
}

void document_counts(const cJSON *array, int64_t *counts, int count) {
    const cJSON *item = cJSON_IsArray(array) ? array->child : NULL;
    for (int i = 0; i < count; i++, item = item ? item->next : NULL)
        counts[i] = document_as_count(item);
}

const char *document_copy_text(Arena *arena, const cJSON *object, const char *key) {
    const char *text = document_text(object, key);
    return text ? arena_string(arena, text, strlen(text)) : NULL;
}

Lines document_lines(Arena *arena, const cJSON *object, const char *key) {
    Lines lines = {0};
    for (const cJSON *item = document_first_item(object, key); item; item = item->next)
        if (cJSON_IsString(item))
            ARENA_PUSH(arena, lines.lines, lines.count,
                       arena_printf(arena, "%s", item->valuestring));
    return lines;
}

bool document_flag(const cJSON *object, const char *key) {
    return cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(object, key));
}

const cJSON *document_first_item(const cJSON *object, const char *key) {
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsArray(value) ? value->child : NULL;
}

const cJSON *document_first_member(const cJSON *object, const char *key) {
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsObject(value) ? value->child : NULL;
}

const char *document_print(Arena *arena, const cJSON *document) {
    char *printed = cJSON_PrintUnformatted(document);
    if (!printed)
        bug("out of memory");
    const char *copy = escape_json(arena, printed);
    cJSON_free(printed);
    return copy;
}
