// How OpenCL C spells a kernel.
#ifndef EDGEWISE_OPENCL_DIALECT_H
#define EDGEWISE_OPENCL_DIALECT_H

#include "backends/compiler/emit_device.h"

extern const DeviceDialect OPENCL_DIALECT;

#endif
