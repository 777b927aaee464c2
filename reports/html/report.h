// report.html: docs/report.md. One page, which needs no other file and no network.
#ifndef EDGEWISE_HTML_REPORT_H
#define EDGEWISE_HTML_REPORT_H

#include "reports/catalog.h"
#include "reports/coverage.h"

// What only the harness can say of a finding.
typedef struct {
    const char *program;
    Lines commands; // for a shell: what each is for, and the command, in turn
} Handout;

typedef struct {
    const char *name;    // of the folder
    const char *version; // of edgewise
    Moment now;
    const History *history;
    const Coverage *coverage;
    const Catalog *catalog;
    const Handout *handouts; // by entry
    Lines unreadable;        // messages about files that are left out
} Report;

const char *report_html(Arena *arena, const Report *report);

#endif
