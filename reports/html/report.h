// report.html: docs/report.md. One page, which needs no other file and no network.
#ifndef EDGEWISE_HTML_REPORT_H
#define EDGEWISE_HTML_REPORT_H

#include "reports/html/contents.h"

const char *report_html(Arena *arena, const Report *report);

#endif
