// A target, and beside one with a planted fault the same target without it.
#ifndef EDGEWISE_EXEC_SANDBOX_PAIR_H
#define EDGEWISE_EXEC_SANDBOX_PAIR_H

#include "harness/exec/sandbox.h"

typedef struct {
    Sandbox sandbox;
    Sandbox control; // its target is NULL where no fault is planted
} SandboxPair;

SandboxPair sandbox_pair_make(Arena *arena, const Target *target);
void sandbox_pair_stop(SandboxPair *pair);

// Where to run a failure: a real one needs no planted fault.
Sandbox *sandbox_pair_choose(SandboxPair *pair, bool is_planted);

#endif
