// A report for a compiler's own tracker, in Markdown.
#ifndef EDGEWISE_BUG_REPORT_H
#define EDGEWISE_BUG_REPORT_H

#include "corpus/case/case.h"
#include "reports/result.h"

typedef struct {
    const char *backend, *version;
    const Case *subject; // valid
    const Outcome *outcome;
    const char *script, *command;
    const char *log; // of the script; NULL unless that has failed as the case did
    const char *python, *system, *processor;
} BugReport;

const char *bug_report_markdown(Arena *arena, const BugReport *report);

#endif
