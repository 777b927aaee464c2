// A campaign's worker with a coverage-guided engine: starts it, counts its cases, and takes what
// fails through the same triage as any other failure.
#ifndef EDGEWISE_ENGINES_TEND_H
#define EDGEWISE_ENGINES_TEND_H

#include "harness/campaign.h"

// Until the campaign is over. Fails if the engine cannot go on, or on an interrupt.
bool tend_engine(const Campaign *campaign, Desk *desk, Diagnostic *diagnostic);

#endif
