// The simplifier: named rules over the graph, tried on each node until none applies.
#ifndef EDGEWISE_SIMPLIFY_H
#define EDGEWISE_SIMPLIFY_H

#include "backends/compiler/shapes.h"

enum { MOST_RULES = 64 };

// A set of rules, a bit for each.
typedef uint64_t Rules;

int simplify_rule_count(void);
const char *simplify_rule_name(int rule);

// Replaces the graph and its shapes. `hits` is NULL, or gets a count added for each rule.
void simplify_graph(Graph **graph, Shapes **shapes, Rules disabled, int64_t *hits);

#endif
