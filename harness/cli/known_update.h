// `--update-known`.
#ifndef EDGEWISE_CLI_KNOWN_UPDATE_H
#define EDGEWISE_CLI_KNOWN_UPDATE_H

#include "harness/campaign/plan.h"
#include "harness/cli/command.h"

// Makes the file list what has happened, and the decision accept it. A wrong result is run again,
// to pin how it is wrong. Fails into `trouble`, and then leaves the file as it was.
bool known_update(Invocation *invocation, Known *known, const Plan *plan, Decision *decision);

#endif
