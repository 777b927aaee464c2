// One process of a campaign: takes case numbers from the shared state until there are none for it.
#ifndef EDGEWISE_CAMPAIGN_WORKER_H
#define EDGEWISE_CAMPAIGN_WORKER_H

#include "harness/campaign/context.h"

// What keeps it from going on is left on the shared state.
void worker_run(const Campaign *campaign, WorkerStats *stats);

#endif
