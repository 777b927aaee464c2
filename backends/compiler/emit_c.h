// The last pass: scheduled loops to C text.
#ifndef EDGEWISE_EMIT_C_H
#define EDGEWISE_EMIT_C_H

#include "backends/compiler/loops.h"

// The text defines `void run(void *host, Buffer *b, Scalar *s)`, with a pointer in `b` for each
// buffer and a number in `s` for each slot. It calls back allocate, embed and release.
const char *emit_c(const Loops *loops);

#endif
