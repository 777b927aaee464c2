// Makes an input of a finished case share its memory with another, in some of the runs.
#ifndef EDGEWISE_GENERATE_ALIASING_H
#define EDGEWISE_GENERATE_ALIASING_H

#include "generators/generate/builder.h"
#include "generators/generate/generated.h"

// Does so to about `percent` of the cases that write to an input, and leaves a case as it is unless
// every run then has a right answer.
void aliasing_add(Builder *builder, int percent, Generated *generated);

#endif
