// What a finding keeps for its readers beyond the case: the wrong tensor, and a script. The report
// shows them on machines that cannot run the backend.
#ifndef EDGEWISE_EVIDENCE_H
#define EDGEWISE_EVIDENCE_H

#include "harness/campaign.h"
#include "harness/shrink.h"

// Adds what the finding lacks, as far as it can be had. Returns whether it added anything.
bool evidence_add(Arena *arena, Sandbox *sandbox, const Case *subject, Finding *finding);

// For a worker: does that to the files of the findings on this bench that no other has seen to.
void evidence_gather(Arena *arena, const Campaign *campaign, Bench *bench);

#endif
