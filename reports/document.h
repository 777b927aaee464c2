// JSON documents that edgewise writes about cases, on cJSON. Always valid UTF-8, and with exact
// integers. Running out of memory aborts.
#ifndef EDGEWISE_DOCUMENT_H
#define EDGEWISE_DOCUMENT_H

#include <cjson/cJSON.h>

#include "corpus/case/text.h"

// Each replaces what `key` held. A NULL `text` adds nothing.
void document_set(cJSON *object, const char *key, cJSON *value);
void document_set_text(cJSON *object, const char *key, const char *text);
void document_set_count(cJSON *object, const char *key, int64_t count);
void document_set_flag(cJSON *object, const char *key, bool flag);
void document_set_seconds(cJSON *object, const char *key, double seconds);

// Appends an empty object, and returns it.
cJSON *document_append(cJSON *array);
void document_append_text(cJSON *array, const char *text);
// The object under `key`, which is made if it is not there.
cJSON *document_section(cJSON *object, const char *key);

// NULL unless `key` holds a string.
const char *document_text(const cJSON *object, const char *key);
// -1 unless `key` holds a whole number from 0 to 2^53.
int64_t document_count(const cJSON *object, const char *key);

// On one line.
const char *document_print(Arena *arena, const cJSON *document);

#endif
