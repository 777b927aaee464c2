// A growing string of text or bytes in an arena. Start with `Text text = {arena}`.
#ifndef EDGEWISE_TEXT_H
#define EDGEWISE_TEXT_H

#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include "corpus/case/arena.h"

typedef struct {
    Arena *arena;
    char *bytes;
    size_t length, capacity;
} Text;

void text_add_bytes(Text *text, const void *bytes, size_t length);

static inline void text_add(Text *text, const char *string) {
    text_add_bytes(text, string, strlen(string));
}

void text_add_char(Text *text, char character);
void text_add_int(Text *text, int64_t value);
// The shortest decimal that reads back as the finite `value`, always with a '.' or an exponent.
void text_add_double(Text *text, double value);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

// NUL-terminated and never NULL.
const char *text_string(const Text *text);

// A NUL-terminated copy of UTF-8 or UTF-16 text, without its byte order mark. Its length replaces
// `length`. NULL if it is UTF-16 that is not valid.
char *text_copy_as_utf8(Arena *arena, const void *bytes, size_t *length);

// Whether "##[", "##vso[" or the like starts at `at`, or the string ends within one. CI systems
// take such a tag for a command, wherever it stands in a line of a log.
bool text_starts_ci_tag(const char *at);

// The candidate that `word` most likely misspells, or NULL if none is near.
const char *text_nearest(const char *word, const char *const *candidates, int count);

// FNV-1a: the same on every machine.
uint64_t text_hash(const void *bytes, size_t length);

#endif
