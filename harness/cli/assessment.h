// Runs a campaign and decides on it. `fuzz`, `triage` and `gate --fuzz` all do so here, and so give
// the same answer.
#ifndef EDGEWISE_CLI_ASSESSMENT_H
#define EDGEWISE_CLI_ASSESSMENT_H

#include "harness/campaign/context.h"
#include "harness/cli/command.h"
#include "harness/store/queue.h"

typedef struct {
    Tally tally;
    Backlog backlog; // on every backend
} Assessment;

// Adds a check for each finding that has failed in the run, and for all else that keeps it from
// passing: failures in the queue, open findings that were not rerun, backends without a pass. The
// checks outlive the folder. If the job was not done, fails into `trouble`, and adds them all the
// same.
bool assess_campaign(Invocation *invocation, Plan *plan, const Known *known, Folder *folder,
                     Decision *decision, Assessment *assessment);

#endif
