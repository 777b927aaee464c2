// A report for a compiler's own tracker, in Markdown.
#ifndef EDGEWISE_BUG_REPORT_H
#define EDGEWISE_BUG_REPORT_H

#include "corpus/case/case.h"
#include "reports/result.h"

typedef struct {
    const char *backend, *version;
    const Case *subject; // with the right outputs stored
    const Outcome *outcome;
    const char *script, *command;
} BugReport;

const char *bug_report_markdown(Arena *arena, const BugReport *report);

#endif
