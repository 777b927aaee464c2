// The parts of the man page and of the shell completions that come from the program's own tables.
// Each takes the place of a line @NAME@ in a template of this folder.
#ifndef EDGEWISE_CLI_MANUALS_MANUALS_H
#define EDGEWISE_CLI_MANUALS_MANUALS_H

#include "harness/cli/command_table.h"

void man_title(Text *page);
void man_commands(Text *page);
void man_backends(Text *page);

void bash_cases(Text *script);
void zsh_cases(Text *script);
void fish_rules(Text *script);

static inline bool command_takes(const Command *command, Flag flag) {
    return flag_list_has(command->flags, flag);
}

#endif
