// The commands, from which --help, the man page and the shell completions are all made.
#ifndef EDGEWISE_CLI_COMMAND_TABLE_H
#define EDGEWISE_CLI_COMMAND_TABLE_H

#include "harness/cli/command.h"

typedef struct {
    const char *name;
    int (*run)(Invocation *invocation);
    const char *usage, *summary, *details;
    FlagList flags;
    int least_operands, most_operands;
} Command;

extern const Command COMMANDS[];
extern const int COMMAND_COUNT;

#endif
