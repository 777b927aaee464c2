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
// The same for several files, of which one has the entry.
bool jit_link(Jit *jit, const char *const *texts, int count, Diagnostic *diagnostic);
// NULL if no file defines it.
void *jit_symbol(const Jit *jit, const char *name);
void jit_free(Jit *jit);

#endif
