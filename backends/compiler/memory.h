// The memory planner: a new buffer takes the place of one whose contents are no longer needed.
#ifndef EDGEWISE_MEMORY_H
#define EDGEWISE_MEMORY_H

#include "backends/compiler/loops.h"

void memory_plan(Loops *loops);

// Puts each buffer b in `homes[b]`. One that moves is no longer allocated, and a copy that is left
// with nothing to do goes.
void memory_move(Loops *loops, const int *homes);

#endif
