// The parts of report.html, each in a file of its name.
#ifndef EDGEWISE_HTML_SECTIONS_H
#define EDGEWISE_HTML_SECTIONS_H

#include "reports/html/contents.h"
#include "reports/html/markup.h"

// The catalog's entries, the most pressing first.
const Entry **findings_in_order(Arena *arena, const Catalog *catalog);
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
