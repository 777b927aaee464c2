// The included compiler's C text to machine code, by libtcc.
#ifndef EDGEWISE_JIT_H
#define EDGEWISE_JIT_H

#include "backends/cpu/machine.h"

typedef struct {
    struct TCCState *state; // NULL where nothing is compiled
    Entry *entry;
} Jit;

// A warning fails it too. On failure nothing is left to free.
bool jit_compile(Jit *jit, const char *text, Diagnostic *diagnostic);
void jit_free(Jit *jit);

#endif
