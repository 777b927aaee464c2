// What the stored case of a finding shows today, held against the finding.
#ifndef EDGEWISE_TRIAGE_RECHECK_H
#define EDGEWISE_TRIAGE_RECHECK_H

#include "harness/exec/observe.h"
#include "reports/catalog.h"

typedef enum {
    SHOWS_NO_RESULT,    // it was not tested: it is unsupported, say
    SHOWS_UNCLEAR,      // it passes, but has never failed twice
    SHOWS_SOME_BUG,     // it fails, but too unsteadily to tell by which
    SHOWS_NOTHING,      // it passes
    SHOWS_SAME_BUG,     // perhaps under another signature
    SHOWS_BUG_BEHIND,   // a wrong result, where the case did not use to get that far
    SHOWS_BUG_IN_FRONT, // another failure, which may hide the finding's own
} RecheckResult;

typedef struct {
    RecheckResult result;
    Outcome outcome;
    Signature signature; // of a divergence
} Recheck;

// Fails if the backend cannot be run, or on an interrupt.
bool recheck_run(Arena *arena, Sandbox *sandbox, const Entry *entry, Recheck *recheck,
                 Diagnostic *diagnostic);
// For SHOWS_SAME_BUG: gives the finding today's id and outcome, and returns its entry.
Entry *recheck_update(Arena *arena, Catalog *catalog, Entry *entry, const Recheck *recheck);

#endif
