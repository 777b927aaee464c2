// One process of a campaign: takes case numbers from the board until there are none for it.
#ifndef EDGEWISE_WORKER_H
#define EDGEWISE_WORKER_H

#include "harness/campaign.h"

// What keeps it from going on is left on the board.
void worker_run(const Campaign *campaign, Desk *desk);

#endif
