// How each engine is called in a campaign.
#ifndef EDGEWISE_ENGINES_COMMAND_LINES_H
#define EDGEWISE_ENGINES_COMMAND_LINES_H

#include "harness/engines/engine.h"
#include "harness/engines/launch.h"

// One of `instances` that run side by side and share their finds.
Command engine_command(Arena *arena, const Engine *engine, int instance, int instances,
                       uint64_t seed);

// Keeps libFuzzer's clock, thread and handlers out of the way of a target that has a channel.
void command_quieten_libfuzzer(Command *command);

#endif
