// What a finding keeps for its readers beyond the case: the wrong tensor, and a script. The report
// shows them on machines that cannot run the backend.
#ifndef EDGEWISE_TRIAGE_EVIDENCE_H
#define EDGEWISE_TRIAGE_EVIDENCE_H

#include "harness/campaign/campaign.h"
#include "harness/triage/reduction.h"

// Adds what the finding lacks, as far as it can be had. Returns whether it added anything.
bool evidence_add(Arena *arena, Sandbox *sandbox, const Case *subject, Finding *finding);

// For a worker: does that to the files of the findings on this sandbox pair that no other has seen
// to.
void evidence_gather(Arena *arena, const Campaign *campaign, SandboxPair *pair);

#endif
