// Text for people. All of it passes through escape_log, whoever wrote it.
#ifndef EDGEWISE_SUPPORT_CONSOLE_H
#define EDGEWISE_SUPPORT_CONSOLE_H

#include <stdio.h>

#include "corpus/case/case.h"
#include "reports/result.h"

typedef enum { STYLE_PLAIN, STYLE_GOOD, STYLE_BAD, STYLE_NOTICE } Style;

// Whether the stream is a terminal on which a line can be redrawn.
bool console_is_live(FILE *stream);

void console_print(FILE *stream, const char *format, ...) PRINTF_LIKE(2, 3);
// In colour on a terminal, unless NO_COLOR is set.
void console_styled(FILE *stream, Style style, const char *format, ...) PRINTF_LIKE(3, 4);
// Each line of `text`, indented.
void console_block(FILE *stream, const char *text);
// "edgewise: MESSAGE" on standard error.
void console_error(const char *message);

// "crash in import (flaky)", without a newline.
void console_outcome(FILE *stream, const Outcome *outcome);

// "3 pass, 1 crash"
const char *console_tally(Arena *arena, const int64_t counts[VERDICT_COUNT]);
// "1 case", "2 cases"
const char *console_amount(Arena *arena, int64_t count, const char *noun);
// The declarations as comments, then the statements.
const char *console_program(Arena *arena, const Case *subject);

#endif
