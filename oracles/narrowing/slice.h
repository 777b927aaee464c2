// The part of a program that one tensor depends on.
#ifndef EDGEWISE_NARROWING_SLICE_H
#define EDGEWISE_NARROWING_SLICE_H

#include "corpus/case/case.h"

typedef struct {
    Program program;    // for evaluation only: it has no names, and returns that one tensor
    const bool *uses;   // by variable
    bool sized_by_data; // some size in it may hang on the values of a tensor
} Slice;

// For an output, or an input as it is afterwards. The run must be conclusive.
Slice slice_for(Arena *arena, const Program *program, const Run *run, bool in_input, int position);

#endif
