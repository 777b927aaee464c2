// What the stored case of a finding shows today, held against the finding.
#ifndef EDGEWISE_TRIAGE_RECHECK_H
#define EDGEWISE_TRIAGE_RECHECK_H

#include "harness/triage/reduction.h"
#include "reports/catalog.h"

typedef enum {
    SHOWS_UNCLEAR,
    SHOWS_SOME_BUG,     // it fails, but too unsteadily to tell by which
    SHOWS_NOTHING,      // the case no longer diverges
    SHOWS_SAME_BUG,     // perhaps under another signature
    SHOWS_BUG_BEHIND,   // a wrong result, where the case did not use to get that far
    SHOWS_BUG_IN_FRONT, // another failure, which may hide the finding's own
} RecheckResult;

typedef struct {
    RecheckResult result;
    Outcome outcome;
    Signature signature;
} Recheck;

// Fails if the backend cannot be run, or on an interrupt.
bool recheck_run(Arena *arena, SandboxPair *pair, const Entry *entry, Recheck *recheck,
                 Diagnostic *diagnostic);
// For SHOWS_SAME_BUG: gives the finding today's id, and returns its entry.
Entry *recheck_rename(Arena *arena, Catalog *catalog, Entry *entry, const Recheck *recheck);

// Whether it got its id under an earlier SIGNATURE_VERSION.
bool entry_is_of_old(const Entry *entry);

// Gives a finding that was grouped by an earlier version its present id, if its case still fails
// here. Fails if its backend cannot run here, or would run a program that the finding names.
bool recheck_for_id(Arena *arena, Catalog *catalog, const char *id, Diagnostic *diagnostic);

#endif
