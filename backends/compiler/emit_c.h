// Scheduled loops to the C text that the host runs. It needs no header and no half-float type;
// `long` has 64 bits, signed arithmetic must wrap, and a buffer may be accessed as several types.
#ifndef EDGEWISE_EMIT_C_H
#define EDGEWISE_EMIT_C_H

#include "backends/compiler/loops.h"

// The text defines `void run0(Host *h, Buffer *b, Scalar *s)`, with a pointer in `b` for each
// buffer and a number in `s` for each slot. It calls back what `h` starts with: see machine.h.
const char *emit_c(const Loops *loops);
// One text for many programs: run0, run1 and so on. A NULL program is left out.
const char *emit_c_many(Arena *arena, const Loops *const *programs, int count);
// The steps alone, for loops on a grid: each kernel is launched by its number.
const char *emit_c_host(const Loops *loops);

#endif
