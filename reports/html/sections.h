// The parts of report.html, each in a file of its name.
#ifndef EDGEWISE_HTML_SECTIONS_H
#define EDGEWISE_HTML_SECTIONS_H

#include "reports/html/contents.h"
#include "reports/html/markup.h"

// The catalog's entries, the most pressing first.
const Entry **ranking_order(Arena *arena, const Catalog *catalog);
const char *ranking_condition_words(Condition condition);
// "silent" or "loud"
const char *ranking_loudness(Verdict verdict);

// Its menus offer what the entries have.
void filters_add(Text *page, const Entry *const *order, int count);
// What the filters go by, inside a start tag.
void filters_add_attributes(Text *page, const Entry *entry);

// Expected beside got, or else the start of the message. Returns whether it had the whole message.
bool difference_add(Text *page, const Finding *finding);
void tensors_add(Text *page, const Entry *entry, int run);

// One line that leads to the finding.
void findings_link(Text *page, const Entry *entry);
void findings_section(Text *page, const Report *report);

void answer_section(Text *page, const Report *report);
void conformance_section(Text *page, const Report *report);
void plots_section(Text *page, const Report *report);
void reach_section(Text *page, const Report *report);

// The program as a drawing, with the shapes of one run. Returns false, having added nothing, if it
// is too large for that.
bool drawing_add(Text *page, const Case *subject, int run);

#endif
