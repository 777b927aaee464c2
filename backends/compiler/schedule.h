// Adds to the loop IR the steps that work out sizes and give back memory.
#ifndef EDGEWISE_SCHEDULE_H
#define EDGEWISE_SCHEDULE_H

#include "backends/compiler/loops.h"

// Gives each uniform term a slot, and computes it once, just before the first step that needs it.
void schedule_scalars(Loops *loops);
// Releases each temporary buffer after its last use.
void schedule_releases(Loops *loops);

#endif
