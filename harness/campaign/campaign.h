// A campaign: a supervisor process, which owns the folder and the terminal, and worker processes,
// each of which generates cases, runs them in its own sandboxes and triages what fails.
#ifndef EDGEWISE_CAMPAIGN_CAMPAIGN_H
#define EDGEWISE_CAMPAIGN_CAMPAIGN_H

#include "harness/campaign/context.h"

// Reruns the folder's findings, and then runs new cases until a limit of the plan or an interrupt,
// with its status on standard error. The tally counts only the new cases, and is filled even if the
// campaign could not go on.
bool campaign_run(Arena *arena, const Plan *plan, Folder *folder, Tally *tally,
                  Diagnostic *diagnostic);

#endif
