// Writes HTML and SVG in such a way that text cannot become markup.
#ifndef EDGEWISE_HTML_MARKUP_H
#define EDGEWISE_HTML_MARKUP_H

#include "reports/track.h"

// The format is markup, and every %s is escaped, for content and for attributes in either kind of
// quotes. It knows %s, %d, %.1f and %%.
void markup(Text *page, const char *format, ...) PRINTF_LIKE(2, 3);

// A block of code. With `to_copy`, the page's script gives it a button.
void markup_code(Text *page, const char *code, bool to_copy);

// "1,204"
const char *markup_number(Arena *arena, int64_t number);
// "1 case", "1,204 cases"
const char *markup_amount(Arena *arena, int64_t count, const char *noun);
// "2026-03-01 02:00 UTC"
const char *markup_date(Arena *arena, Moment moment);

#endif
