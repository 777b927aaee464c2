// Whether a known-issues file excuses a finding: docs/gate.md. `fuzz --known`, `triage --known` and
// `gate --fuzz` all ask here. The answer may take runs of the backend.
#ifndef EDGEWISE_TRIAGE_KNOWN_MATCH_H
#define EDGEWISE_TRIAGE_KNOWN_MATCH_H

#include "harness/exec/sandbox_pair.h"
#include "reports/decision.h"
#include "reports/finding.h"
#include "reports/known.h"

typedef struct EntryFacts EntryFacts;

// Remembers what each entry's case does today, in memory that children forked later share. So the
// workers of a campaign can do the work as the findings come. A zeroed one excuses nothing.
typedef struct {
    const Known *known;
    EntryFacts *facts;
    size_t bytes;
} KnownMatcher;

KnownMatcher known_matcher_new(const Known *known);
void known_matcher_free(KnownMatcher *matcher);

typedef struct {
    Standing standing;       // known, changed or new; pending after an interrupt
    const KnownEntry *entry; // or NULL
    const char *remark;      // as a Check has it
    bool by_broad_id;
} KnownMatch;

// `common` is what all of the finding's cases have. Fails only if the backend cannot be run.
bool known_match(const KnownMatcher *matcher, SandboxPair *pair, Arena *arena, const Case *subject,
                 const Finding *finding, const Traits *common, KnownMatch *match,
                 Diagnostic *diagnostic);

#endif
