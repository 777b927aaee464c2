// The graph and the loop IR as text, for people.
#ifndef EDGEWISE_DUMP_H
#define EDGEWISE_DUMP_H

#include "backends/compiler/loops.h"
#include "backends/compiler/shapes.h"

// A size that is not a constant or a name shows as the slot that holds it, or as `?`.
void dump_graph(Text *text, const Graph *graph, const Shapes *shapes);
// The loops have been scheduled.
void dump_loops(Text *text, const Loops *loops);

#endif
