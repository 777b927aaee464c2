// The passes of the included compiler in their order, each followed by a check of what it made.
#ifndef EDGEWISE_PIPELINE_H
#define EDGEWISE_PIPELINE_H

#include "backends/compiler/loops.h"
#include "backends/compiler/options.h"

typedef struct Compilation Compilation;

// A pass from outside. It runs as a part of a stage: only if that does, and before the check.
typedef struct ExtraPass ExtraPass;
struct ExtraPass {
    Stage stage;
    bool (*run)(Compilation *compilation); // false once it has filled `diagnostic`
    bool first;                            // ahead of the stage's own work, not after it
    const ExtraPass *next;                 // another one, or NULL
};

struct Compilation {
    Arena *arena;
    const Case *subject;    // valid
    const ExtraPass *extra; // or NULL
    Job *job;               // is told each phase; NULL outside a backend's child process
    Diagnostic *diagnostic;
    CompilerOptions options;
    bool on_grid;       // for a GPU
    int64_t *rule_hits; // NULL, or a count for each rule of the simplifier

    Graph *graph;
    Shapes *shapes;
    Loops *loops; // scheduled, and ready for a dialect
    Text dumps;
};

// Fills in the last four fields; `dumps` even if it fails.
bool pipeline_run(Compilation *compilation);

// New shapes for the graph as it stands.
Shapes *pipeline_shapes(const Compilation *compilation);

#endif
