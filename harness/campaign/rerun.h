// Runs a folder's findings again, to learn which are fixed and which have another id by now.
#ifndef EDGEWISE_CAMPAIGN_RERUN_H
#define EDGEWISE_CAMPAIGN_RERUN_H

#include "harness/campaign/context.h"

// The first thing that a campaign does, for the findings on its targets. It changes the catalog,
// and tells of each on standard error. Fails if a backend cannot run, the folder cannot be
// written, or an interrupt comes before the last open finding is done.
bool rerun_findings(const Campaign *campaign, const Tally *tally, Diagnostic *diagnostic);

#endif
