// view(dtype) as nodes of the graph.
#ifndef EDGEWISE_REINTERPRET_H
#define EDGEWISE_REINTERPRET_H

#include "backends/compiler/graph.h"

// The bytes of `x` as elements of `dtype`, least significant first. If the widths differ, so do the
// sizes of the last axis. That case is made of shifts, since a buffer's elements have one width.
Node *graph_reinterpret(Graph *graph, Node *x, DType dtype);

#endif
