// The graph and the loop IR as text, for people.
#ifndef EDGEWISE_DUMP_H
#define EDGEWISE_DUMP_H

#include "backends/compiler/loops.h"
#include "backends/compiler/shapes.h"

// A uniform term shows as the slot that holds it; without one, spelt out, or as `?` if it is deep.
void dump_graph(Text *text, const Graph *graph, const Shapes *shapes);
void dump_loops(Text *text, const Loops *loops);

#endif
