// The part of a case that takes a gradient: leaves, ordinary steps on them, and
// torch.autograd.grad.
#ifndef EDGEWISE_GENERATE_GRADIENT_H
#define EDGEWISE_GENERATE_GRADIENT_H

#include "generators/generate/builder.h"

// Adds that part, or nothing if no gradient has a right answer. Returns how many of the case's
// steps it has used.
int gradient_add(Builder *builder);
// Adds only the call, for leaves that the case has already; or nothing.
void gradient_take(Builder *builder);

#endif
