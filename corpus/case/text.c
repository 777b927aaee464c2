#include "corpus/case/text.h"

#include <ctype.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_WORD = 40 };

static void reserve(Text *text, size_t extra) {
    if (text->length + extra < text->capacity)
        return;
    text->capacity = 2 * text->length + extra + 64;
    char *bytes = arena_alloc(text->arena, text->capacity);
    text->bytes = text->length ? memcpy(bytes, text->bytes, text->length) : bytes;
}

void text_add_bytes(Text *text, const void *bytes, size_t length) {
    reserve(text, length);
    if (length)
        memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_add_char(Text *text, char character) {
    text_add_bytes(text, &character, 1);
}

void text_add_int(Text *text, int64_t value) {
    char digits[20];
    size_t start = sizeof digits;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do {
        digits[--start] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (value < 0)
        digits[--start] = '-';
    text_add_bytes(text, digits + start, sizeof digits - start);
}

void text_add_double(Text *text, double value) {
    char digits[32];
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtod(digits, NULL) == value)
            break;
    }
    text_add(text, digits);
    if (!strpbrk(digits, ".e"))
        text_add(text, ".0");
}

void text_vprintf(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    reserve(text, 0);
    size_t room = text->capacity - text->length;
    size_t length = (size_t)vsnprintf(text->bytes + text->length, room, format, arguments);
    if (length >= room) {
        reserve(text, length);
        vsnprintf(text->bytes + text->length, length + 1, format, again);
    }
    va_end(again);
    text->length += length;
}

void text_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const Text *text) {
    return text->bytes ? text->bytes : "";
}

bool text_starts_ci_tag(const char *at) {
    if (at[0] != '#' || at[1] != '#')
        return at[0] == '#' && !at[1];
    for (at += 2; isalpha((unsigned char)*at);)
        at++;
    return *at == '[' || !*at;
}

static int smaller(int a, int b) {
    return a < b ? a : b;
}

// Insertions, deletions, replacements and swaps of neighbours, ignoring letter case.
static int edit_distance(const char *a, const char *b) {
    int rows = (int)strnlen(a, LONGEST_WORD), columns = (int)strnlen(b, LONGEST_WORD);
    int cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] =
                smaller(cost[i - 1][j - 1] + differ, 1 + smaller(cost[i - 1][j], cost[i][j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

const char *text_nearest(const char *word, const char *const *candidates, int count) {
    const char *nearest = NULL;
    int least = (int)strnlen(word, LONGEST_WORD) / 2 + 2;
    for (int i = 0; i < count; i++) {
        int distance = edit_distance(word, candidates[i]);
        if (distance < least) {
            least = distance;
            nearest = candidates[i];
        }
    }
    return nearest;
}

uint64_t text_hash(const void *bytes, size_t length) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U;
    return hash;
}

// Our formats start with ASCII, so without a byte order mark a zero byte gives UTF-16 away.
static const char *utf16_encoding(const unsigned char *bytes, size_t length) {
    if (length < 2)
        return NULL;
    if ((bytes[0] == 0xff && bytes[1] == 0xfe) || (isprint(bytes[0]) && bytes[1] == 0))
        return "UTF-16LE";
    if ((bytes[0] == 0xfe && bytes[1] == 0xff) || (bytes[0] == 0 && isprint(bytes[1])))
        return "UTF-16BE";
    return NULL;
}

static char *convert(Arena *arena, const void *bytes, size_t *length, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return NULL;
    size_t left = *length, room = 2 * left;
    char *text = arena_alloc(arena, room + 1), *in = (char *)bytes, *out = text;
    bool converted = iconv(converter, &in, &left, &out, &room) == 0;
    iconv_close(converter);
    *length = (size_t)(out - text);
    return converted ? text : NULL;
}

char *text_copy_as_utf8(Arena *arena, const void *bytes, size_t *length) {
    static const char MARK[] = "\xef\xbb\xbf";
    const char *encoding = utf16_encoding(bytes, *length);
    char *text =
        encoding ? convert(arena, bytes, length, encoding) : arena_string(arena, bytes, *length);
    if (!text || strncmp(text, MARK, strlen(MARK)) != 0)
        return text;
    *length -= strlen(MARK);
    return text + strlen(MARK);
}
