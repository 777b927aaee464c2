// A kernel on the grid, as a Triton function.
#ifndef EDGEWISE_TRITON_KERNEL_H
#define EDGEWISE_TRITON_KERNEL_H

#include "backends/compiler/grid.h"
#include "backends/triton/dialect.h"

// It takes a pointer for each buffer, of the buffer's own dtype, and then an integer for each
// scalar.
typedef struct {
    const char *name;
    int buffer_count, scalar_count;
    int *buffers;
    const Term **scalars;
} TritonKernel;

TritonKernel triton_print_kernel(Text *text, const Loops *loops, const Kernel *kernel, int number,
                                 TritonHelpers *helpers);

#endif
