// The first pass: a program to a functional graph.
#ifndef EDGEWISE_IMPORT_H
#define EDGEWISE_IMPORT_H

#include "backends/compiler/graph.h"

// The case is valid, and has a run. The graph may be `unsupported`.
Graph *import_case(Arena *arena, const Case *subject);

bool import_knows(OpId op);

#endif
