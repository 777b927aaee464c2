// Loops on a grid as a Python module: a Triton function for each kernel, and `program`, which takes
// the host's steps on the Memory of workers/compilers/triton_memory.py.
#ifndef EDGEWISE_EMIT_TRITON_H
#define EDGEWISE_EMIT_TRITON_H

#include "backends/compiler/loops.h"

#define NO_TRITON_FORM "Triton has no form for one of the program's functions"

// It holds no text from the case. NULL for the reason above.
const char *emit_triton(const Loops *loops);

#endif
