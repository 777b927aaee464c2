// The included compiler's CUDA text: on an NVIDIA GPU, and emulated on the host.
#ifndef EDGEWISE_CUDA_H
#define EDGEWISE_CUDA_H

#include "backends/backend.h"

extern const Backend CUDA_BACKEND, CUDA_EMU_BACKEND;

#endif
