// The checks between passes. Each says what the pass before it got wrong.
#ifndef EDGEWISE_VERIFY_H
#define EDGEWISE_VERIFY_H

#include "backends/compiler/loops.h"
#include "backends/compiler/shapes.h"

bool verify_graph(const Graph *graph, Diagnostic *diagnostic);
bool verify_shapes(const Graph *graph, const Shapes *shapes, Diagnostic *diagnostic);
// Once `scheduled`, every uniform term must have been computed before it is used.
bool verify_loops(const Loops *loops, bool scheduled, Diagnostic *diagnostic);

#endif
