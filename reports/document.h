// JSON documents that edgewise writes about cases, on cJSON. Always valid UTF-8, and with exact
// integers. Running out of memory aborts.
#ifndef EDGEWISE_DOCUMENT_H
#define EDGEWISE_DOCUMENT_H

#include <cjson/cJSON.h>

#include "corpus/case/parser.h"

// Each replaces what `key` held. A NULL `text` adds nothing.
void document_set(cJSON *object, const char *key, cJSON *value);
void document_set_text(cJSON *object, const char *key, const char *text);
void document_set_count(cJSON *object, const char *key, int64_t count);
void document_set_flag(cJSON *object, const char *key, bool flag);
void document_set_seconds(cJSON *object, const char *key, double seconds);

void document_set_lines(cJSON *object, const char *key, const Lines *lines);
// A row of numbers, under a key that the object does not have yet.
void document_add_counts(cJSON *object, const char *key, const int64_t *counts, int count);

// A new, empty array under `key`.
cJSON *document_list(cJSON *object, const char *key);
// Appends an empty object, and returns it.
cJSON *document_append(cJSON *array);
void document_append_text(cJSON *array, const char *text);
// The object under `key`, which is made if it is not there.
cJSON *document_section(cJSON *object, const char *key);

// NULL unless `key` holds a string.
const char *document_text(const cJSON *object, const char *key);
// -1 unless `key` holds a whole number from 0 to 2^53.
int64_t document_count(const cJSON *object, const char *key);
int64_t document_as_count(const cJSON *value);
// Fills `counts` from an array, with -1 for what is missing or is no such number.
void document_counts(const cJSON *array, int64_t *counts, int count);
const char *document_copy_text(Arena *arena, const cJSON *object, const char *key);
// The strings of the array under `key`, copied.
Lines document_lines(Arena *arena, const cJSON *object, const char *key);
// False unless `key` holds true.
bool document_flag(const cJSON *object, const char *key);
// Where a walk by `next` starts, through the array or the object under `key`; NULL if it is none.
const cJSON *document_first_item(const cJSON *object, const char *key);
const cJSON *document_first_member(const cJSON *object, const char *key);

// On one line, and safe in a log.
const char *document_print(Arena *arena, const cJSON *document);

#endif
