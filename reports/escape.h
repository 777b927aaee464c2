// Text from cases, compilers and paths stays text wherever it is written.
#ifndef EDGEWISE_ESCAPE_H
#define EDGEWISE_ESCAPE_H

#include "corpus/case/text.h"

// Each byte that is not part of valid UTF-8 becomes U+FFFD.
const char *escape_utf8(Arena *arena, const char *string);
// Control characters but newline and tab, direction overrides and stray bytes become \xNN.
const char *escape_terminal(Arena *arena, const char *string);
// As escape_terminal, newline and tab included: for a path or a title.
const char *escape_line(Arena *arena, const char *string);
// As escape_terminal, and no CI system finds a command in it: "::" at the start of a line becomes
// "\x3a:", and a tag such as "##[" becomes "\x23#[". That holds too for a line that is put together
// from several such strings. All that follows is as safe in a log.
const char *escape_log(Arena *arena, const char *string);
// The same value as `json`, which is on one line.
const char *escape_json(Arena *arena, const char *json);
// Fit for an element's content and for an attribute's value.
const char *escape_xml(Arena *arena, const char *string);
// One word of a shell command, safe to print as well.
const char *escape_shell(Arena *arena, const char *string);

// Markdown that shows the text as it is: a span of code on one line, and a fenced block.
const char *escape_markdown_code(Arena *arena, const char *string);
const char *escape_markdown_block(Arena *arena, const char *language, const char *string);

#endif
