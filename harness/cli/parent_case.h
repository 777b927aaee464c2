// --around and --inputs-of: the case that a campaign is to stay near.
#ifndef EDGEWISE_CLI_PARENT_CASE_H
#define EDGEWISE_CLI_PARENT_CASE_H

#include "generators/options.h"
#include "harness/cli/arguments.h"

// Sets the options' parent, if one of the two flags is given.
bool parent_case_load(Arena *arena, const Arguments *arguments, GeneratorOptions *options,
                      Diagnostic *trouble);

#endif
