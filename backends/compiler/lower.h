// A graph with its shapes to the loop IR. Each tensor is a dense buffer.
#ifndef EDGEWISE_LOWER_H
#define EDGEWISE_LOWER_H

#include "backends/compiler/loops.h"
#include "backends/compiler/shapes.h"

typedef struct Lowering Lowering;

// Lowers the nodes that the outputs, the inputs' final values and the sizes depend on. `on_grid`
// picks the algorithms that suit many threads.
Loops *lower_graph(const Graph *graph, const Shapes *shapes, bool on_grid);

// For a graph that is still growing: `lower_more` replaces the steps with those of all the nodes
// that it has not seen yet, and returns the same Loops every time.
Lowering *lower_open(const Graph *graph, const Shapes *shapes);
Loops *lower_more(Lowering *lowering);

#endif
