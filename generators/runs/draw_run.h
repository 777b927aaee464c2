// One run for a program that is given: sizes and values that it admits, aimed at the edges.
#ifndef EDGEWISE_RUNS_DRAW_RUN_H
#define EDGEWISE_RUNS_DRAW_RUN_H

#include "generators/generate/builder.h"

typedef struct {
    Builder *builder; // only for its dice and its taste in numbers
    const Program *program;
    const Run *model;   // NULL, or a run that is valid for much the same declarations
    const Run *earlier; // NULL, or a run of this case, whose constants hold
    int daring;         // how often, in percent, a size or a tensor departs from the model
    bool is_deep;       // the second oracle may judge the run
} RunRecipe;

// An edge for a size that is mostly `usual`, in a program whose other sizes are `others`.
int64_t draw_edge_size(Random *random, int64_t usual, const int64_t *others, int count);

// Fails, and says why, unless the run has a right answer that can be checked.
bool draw_run(Arena *arena, const RunRecipe *recipe, Run *run, RunExpectation *expected,
              Diagnostic *diagnostic);

#endif
