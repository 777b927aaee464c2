// Cases whose tensors are large enough for a compiler to split its loops among threads.
#ifndef EDGEWISE_GENERATE_LARGE_H
#define EDGEWISE_GENERATE_LARGE_H

#include "generators/generate/builder.h"

enum { LEAST_LARGE = 2000, MOST_LARGE = 40000 };

// Mostly near the lower end, and the more so the more runs a case has.
int64_t large_draw_count(Random *random, const GeneratorOptions *options);

// The newest tensor that is large, or NULL.
const Operand *large_front(const Builder *builder);

// Adds all the steps of a case: an input of about that many elements, and a few operators on it.
bool large_add(Builder *builder, int64_t elements);

#endif
