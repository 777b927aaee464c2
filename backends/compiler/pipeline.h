// The passes of the included compiler in their order, each followed by a check of what it made.
#ifndef EDGEWISE_PIPELINE_H
#define EDGEWISE_PIPELINE_H

#include "backends/backend.h"
#include "backends/compiler/loops.h"
#include "backends/compiler/shapes.h"

typedef struct Compilation Compilation;

typedef enum { STAGE_IMPORT, STAGE_SHAPES, STAGE_LOWER } Stage;

// A pass from outside, run on what a stage has made before that is checked.
typedef struct {
    Stage after;
    bool (*run)(Compilation *compilation); // false once it has filled `diagnostic`
} ExtraPass;

struct Compilation {
    Arena *arena;
    const Case *subject;    // valid
    const ExtraPass *extra; // or NULL
    Job *job;               // is told each phase; NULL outside a backend's child process
    Diagnostic *diagnostic;

    Graph *graph;
    Shapes *shapes;
    Loops *loops;
    const char *text;
};

// Fills in the last four fields.
bool pipeline_run(Compilation *compilation);

// New shapes for the graph as it stands.
Shapes *pipeline_shapes(const Compilation *compilation);

#endif
