// Blocking: an innermost loop becomes a loop over whole blocks of LANES, which a C compiler can
// turn into vector instructions, and then a loop over the tail.
#ifndef EDGEWISE_BLOCK_H
#define EDGEWISE_BLOCK_H

#include "backends/compiler/loops.h"

enum { LANES = 4 };

// Unless the points are to be threads, the last axis of a kernel counts as a loop too.
void block_loops(Loops *loops, bool on_grid);

#endif
