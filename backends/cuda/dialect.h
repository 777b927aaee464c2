// How CUDA C spells a kernel.
#ifndef EDGEWISE_CUDA_DIALECT_H
#define EDGEWISE_CUDA_DIALECT_H

#include "backends/compiler/emit_device.h"

extern const DeviceDialect CUDA_DIALECT;

#endif
