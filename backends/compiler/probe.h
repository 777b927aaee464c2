// Answers the importer's questions about the first run: how many axes a squeeze drops, and what a
// constant argument comes to. Most answers fold out of that run's input sizes. For one that depends
// on data, the nodes added since the last such question are compiled and run.
#ifndef EDGEWISE_PROBE_H
#define EDGEWISE_PROBE_H

#include "backends/compiler/shapes.h"

typedef struct Probe Probe;

Probe *probe_open(const Graph *graph);
// The same for another run, as a target needs it that compiles fixed sizes.
Probe *probe_open_run(const Graph *graph, const Run *run);
// Those of the run, and the value of one of their integer terms.
const Shapes *probe_shapes(Probe *probe);
int64_t probe_term(Probe *probe, Term *term);
// The value of an integer scalar.
int64_t probe_integer(Probe *probe, const Node *scalar);
// The same, but false unless it is that in every run.
bool probe_every_run(Probe *probe, const Node *scalar, int64_t *value);
void probe_close(Probe *probe);

#endif
