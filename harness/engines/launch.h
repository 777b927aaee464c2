// Starts an engine or a fuzz target as a process, with what it prints kept in memory.
#ifndef EDGEWISE_ENGINES_LAUNCH_H
#define EDGEWISE_ENGINES_LAUNCH_H

#include <sys/types.h>

#include "harness/engines/engine_channel.h"
#include "harness/exec/target.h"

// Start with `Command command = {arena}`.
typedef struct {
    Arena *arena;
    Lines words;
    Lines settings; // "NAME=value", on top of our own environment
    int passed_count, passed[3];
    bool own_group;    // Ctrl-C does not reach it
    int orphan_signal; // that it gets once this process has died, or 0
} Command;

#define COMMAND_ADD(command, ...) command_add(command, (const char *[]){__VA_ARGS__, NULL})
#define COMMAND_SET(command, ...) command_set(command, (const char *[]){__VA_ARGS__, NULL})
void command_add(Command *command, const char *const *words);
void command_set(Command *command, const char *const *settings);
// Keeps the descriptor open for the new process.
void command_pass(Command *command, int descriptor);

// What a fuzz target needs to test this backend with this fault, which may be NULL. Without
// `explains`, the sanitizers save the time that a good report costs.
void command_aim(Command *command, const char *backend, const char *fault, bool explains);
void command_attach_channel(Command *command, int channel, int bell);

typedef struct {
    pid_t pid;
    int log;
} Launched;

bool launched_start(Launched *launched, const Command *command, Diagnostic *diagnostic);
// Waits for its end, and gives its status. On an interrupt, it ends the process first.
int launched_wait(const Launched *launched);
// The last `most` bytes that it has printed, in whole lines and without colours.
const char *launched_output(Arena *arena, const Launched *launched, size_t most);
void launched_forget_output(const Launched *launched);
void launched_close(Launched *launched);

#endif
