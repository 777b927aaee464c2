// Backend `opencl`: the included compiler's kernels on any OpenCL device.
#ifndef EDGEWISE_OPENCL_H
#define EDGEWISE_OPENCL_H

#include "backends/backend.h"

extern const Backend OPENCL_BACKEND;

#endif
