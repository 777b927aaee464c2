// Lets libFuzzer go on after a failure without reading its corpus again. From time to time the
// process forks and the parent sleeps; if the child dies on a case, the parent forks anew.
#ifndef EDGEWISE_ENGINES_SNAPSHOT_H
#define EDGEWISE_ENGINES_SNAPSHOT_H

#include <sys/types.h>

#include "harness/engines/engine_channel.h"

// Start with a zeroed one.
typedef struct {
    pid_t sleeper; // 0 before the first snapshot
    int interval, countdown;
} Snapshots;

// Call before each case. It may return again, in another process, after that case or a later one
// has failed.
void snapshots_tick(Snapshots *snapshots, EngineChannel *channel);

#endif
