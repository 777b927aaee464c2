// Fusion: a kernel computes the elements that it needs of an elementwise or index operator itself,
// and that operator's kernel and buffer go.
#ifndef EDGEWISE_FUSE_H
#define EDGEWISE_FUSE_H

#include "backends/compiler/loops.h"

void fuse_loops(Loops *loops);

#endif
