// When a worker turns from new cases to the queue, and which failure it takes: docs/triage.md.
#ifndef EDGEWISE_CAMPAIGN_TRIAGE_BUDGET_H
#define EDGEWISE_CAMPAIGN_TRIAGE_BUDGET_H

#include <limits.h>

#include "corpus/case/name_table.h"
#include "harness/campaign/queued_failure.h"

typedef struct {
    double on_wrong_results, on_loud_failures;
} TriageSeconds;

// Start with `TriageBudget budget = {triager}`.
typedef struct {
    const Triager *triager;
    double longest_job, job_seconds;
    int finished_jobs; // but for those that take no time
    TriageSeconds spent;

    Arena lasting, listing, job;
    Lines names; // of the queue, as it was listed last
    int taken;   // of those
    bool has_listed;
    unsigned arrivals; // at that time
    NameTable skipped;
    char unfinished[NAME_MAX + 1]; // the wrong result whose turn has run out, or ""
} TriageBudget;

void triage_budget_free(TriageBudget *budget);

// Of the queue's names, in their order: puts a crash or an error before the wrong results, if those
// have had more than their share.
void triage_budget_bring_forward(const TriageSeconds *spent, const char **names, int count);

// The seconds of a worker's `backlog` that it must work off now, whatever triage's share.
double triage_budget_excess(double backlog, double spent, double passed, double left);

// These two fail if the campaign cannot go on.
// Between rounds of cases: triages as much as is due.
bool triage_budget_catch_up(TriageBudget *budget, Diagnostic *diagnostic);
// After the last case: triages until the queue is empty or the worker is cut off.
bool triage_budget_drain(TriageBudget *budget, Diagnostic *diagnostic);

// False once a new failure could not be dealt with: in time, where the exit code hangs on that, or
// at all, since the queue is full.
bool triage_budget_allows_cases(const TriageBudget *budget);

#endif
