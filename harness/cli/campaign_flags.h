// The flags that `fuzz`, `triage` and `gate --fuzz` share. These fail into `trouble`.
#ifndef EDGEWISE_CLI_CAMPAIGN_FLAGS_H
#define EDGEWISE_CLI_CAMPAIGN_FLAGS_H

#include "harness/campaign/plan.h"
#include "harness/cli/command.h"

// All of a plan but its engine and its known issues. `time_flag` gives its seconds. Without --seed,
// the seed is a random one.
bool campaign_flags_plan(Invocation *invocation, Flag time_flag, Plan *plan);

// Leaves `known` zeroed without --known. With --update-known, the file need not exist.
bool campaign_flags_known(Invocation *invocation, Known *known);

#endif
