// A motif with its sizes, dtypes and choices decided: an ordinary case.
#ifndef EDGEWISE_MOTIFS_INSTANCE_H
#define EDGEWISE_MOTIFS_INSTANCE_H

#include "generators/motifs/choices.h"
#include "generators/motifs/shapes.h"

// The inputs are the parameters, in order, and have yet to be given dtypes and sizes. A diagnostic
// names the file and the line.
bool instance_parse(Arena *arena, const Shapes *shapes, Chooser *chooser, Program *program,
                    Diagnostic *diagnostic);

// Declares the inputs, and draws their data for the builder's runs. `dtypes` has one for each
// parameter. May abandon.
Case instance_fill(Builder *builder, const Shapes *shapes, const DType *dtypes, Program program);

#endif
