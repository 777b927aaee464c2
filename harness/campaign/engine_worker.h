// A campaign's worker with a coverage-guided engine: starts it, counts its cases, and takes what
// fails through the same triage as any other failure.
#ifndef EDGEWISE_CAMPAIGN_ENGINE_WORKER_H
#define EDGEWISE_CAMPAIGN_ENGINE_WORKER_H

#include "harness/campaign/triage_budget.h"

// Until the campaign is over. Fails if the engine cannot go on.
bool engine_worker_run(TriageBudget *budget, Diagnostic *diagnostic);

#endif
