// When a tensor's intervals are too wide to mean anything: docs/floats.md.
#ifndef EDGEWISE_VAGUENESS_H
#define EDGEWISE_VAGUENESS_H

#include "oracles/expected.h"

// An interval that is wider than this share of its value would check next to nothing.
static const double VAGUEST = 0.06;

// NULL if the bounds are a check worth the name; or else the worst element, and its width.
const char *vagueness_describe(Arena *arena, const Expected *expected);

#endif
