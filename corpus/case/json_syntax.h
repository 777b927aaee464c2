// The strict check that JSON text passes before cJSON sees it. cJSON alone accepts too much, does
// not say what is wrong, forgets the digits of a number, and spends 80 bytes on each.
#ifndef EDGEWISE_JSON_SYNTAX_H
#define EDGEWISE_JSON_SYNTAX_H

#include "corpus/case/text.h"

// Checks `text`, which has a NUL after its `length` bytes: RFC 8259 in UTF-8, with Python's NaN,
// Infinity and -Infinity, and without U+0000. A diagnostic gives the line and the column.
// Appends the same document to `outline`, with each number, and each "data" array that holds no
// object, replaced by its offset in `text`.
bool json_syntax_check(const char *text, size_t length, Text *outline, Diagnostic *diagnostic);

// The length of the well-formed UTF-8 character that starts a NUL-terminated string, or 0.
int utf8_length(const char *string);

// These two walk text that has passed the check.
const char *json_skip_space(const char *at);
// The end of the string, number or word at `at`.
const char *json_skip_scalar(const char *at);

#endif
