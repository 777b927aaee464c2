// The backends that run the included compiler's kernels as Triton, in a Python worker.
#ifndef EDGEWISE_TRITON_H
#define EDGEWISE_TRITON_H

#include "backends/backend.h"

extern const Backend TRITON_BACKEND, AOTI_TRITON_BACKEND;

#endif
