// From a divergence to a finding: confirm, reduce, group, save.
#ifndef EDGEWISE_TRIAGE_TRIAGE_H
#define EDGEWISE_TRIAGE_TRIAGE_H

#include "harness/campaign/campaign.h"
#include "harness/triage/reduction.h"

typedef struct {
    const Campaign *campaign;
    WorkerStats *stats;
    int target; // its position in the plan
    SandboxPair *pair;
    Arena *arena; // the case's
    bool packed;  // the failure was seen among other cases
} Triage;

// Counts the failure towards a finding, new or known. It changes `outcome` where the failure turns
// out not to be the backend's. `is_first` is set if this run had not seen the finding. Fails if the
// campaign cannot go on, or on an interrupt.
bool triage_failure(const Triage *triage, const CheckedCase *checked, Outcome *outcome,
                    bool *is_first, Diagnostic *diagnostic);

#endif
