// Backend `cpu`: the included compiler's C text, compiled by libtcc and run over guarded buffers.
#ifndef EDGEWISE_CPU_H
#define EDGEWISE_CPU_H

#include "backends/backend.h"

extern const Backend CPU_BACKEND;
// The same text through the system's C compiler.
extern const Backend CPU_CC_BACKEND;

#endif
