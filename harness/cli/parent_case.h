// --around and --inputs-of: the case that a campaign is to stay near.
#ifndef EDGEWISE_CLI_PARENT_CASE_H
#define EDGEWISE_CLI_PARENT_CASE_H

#include "harness/cli/command.h"

// Sets the options' parent, if one of the two flags is given. Fails into the invocation's trouble.
bool parent_case_load(Invocation *invocation, GeneratorOptions *options);

#endif
