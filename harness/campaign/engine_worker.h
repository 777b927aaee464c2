// A campaign's worker with a coverage-guided engine: starts it, counts its cases, and takes what
// fails through the same triage as any other failure.
#ifndef EDGEWISE_CAMPAIGN_ENGINE_WORKER_H
#define EDGEWISE_CAMPAIGN_ENGINE_WORKER_H

#include "harness/campaign/campaign.h"

// Until the campaign is over. Fails if the engine cannot go on, or on an interrupt.
bool engine_worker_run(const Campaign *campaign, WorkerStats *stats, Diagnostic *diagnostic);

#endif
