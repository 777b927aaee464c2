// The importer as a host of the library: it runs the bodies of composites, and the derivatives.
#ifndef EDGEWISE_IMPORT_COMPOSITE_H
#define EDGEWISE_IMPORT_COMPOSITE_H

#include "backends/compiler/importer.h"
#include "corpus/library/tape.h"

Datum import_datum(Graph *graph, Value value);
// NULL unless the program takes a gradient.
Tape *import_tape(Graph *graph, Probe *probe, Applier *apply);

#endif
