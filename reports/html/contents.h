// What report.html is made from.
#ifndef EDGEWISE_HTML_CONTENTS_H
#define EDGEWISE_HTML_CONTENTS_H

#include "reports/catalog.h"
#include "reports/coverage.h"
#include "reports/reach.h"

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
    int queued;              // failures that wait for triage
    int reach_count;
    const Reach *reaches; // by backend
} Report;

#endif
