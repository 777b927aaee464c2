// Cases with the program of a given one, and other sizes, values and layouts.
#ifndef EDGEWISE_RUNS_VARY_INPUTS_H
#define EDGEWISE_RUNS_VARY_INPUTS_H

#include "generators/generate/generated.h"
#include "generators/random.h"

// The parent must be valid. With `runs` of 0, their number is left to chance. Fails only if not
// even the parent's own inputs have an answer that can be checked.
bool vary_inputs(Arena *arena, Random *random, const Generated *parent, int runs, Generated *varied,
                 Diagnostic *diagnostic);

#endif
