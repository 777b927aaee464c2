// The first pass: a program to a functional graph.
#ifndef EDGEWISE_IMPORT_H
#define EDGEWISE_IMPORT_H

#include "backends/compiler/graph.h"

// The case is valid, and has a run. The graph may be `unsupported`.
Graph *import_case(Arena *arena, const Case *subject);

// For a target that is to see the program as written. A cast that changes nothing stays, as a
// NODE_BITCAST, and the graph records the calls of the operators that `recorded` picks.
Graph *import_as_written(Arena *arena, const Case *subject, OpFilter *recorded);

bool import_knows(OpId op);

#endif
