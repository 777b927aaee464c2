// The kernels of loops on a grid, as the text of a GPU language of the C family.
#ifndef EDGEWISE_EMIT_DEVICE_H
#define EDGEWISE_EMIT_DEVICE_H

#include "backends/compiler/c_dialect.h"
#include "backends/compiler/grid.h"

// All in which such languages differ.
typedef struct {
    const char *opening, *closing;      // of the text
    const char *float64, *wide_atomics; // lines that switch those features on
    bool overloads_math;
    const MathReplacement *replacements;  // up to one without a name; or NULL
    const char *helper, *kernel, *global; // qualifiers: of two kinds of function, and of memory
    const char *thread;                   // its number in the whole grid, as a long
    struct {
        const char *word, *compare_and_swap;
    } atomics[2];         // of 32 and of 64 bits
    const char *wide_add; // the atomic addition of 64-bit words
} DeviceDialect;

typedef struct {
    const char *name;
    const Term *threads;
    KernelParameters parameters; // in this order: a pointer for each element, then the scalars
} DeviceKernel;

typedef struct {
    const char *text;
    int kernel_count;
    DeviceKernel *kernels; // numbered as the host's text numbers them
    Helpers helpers;
    bool uses_float64, uses_wide_atomics, uses_narrow_atomics;
} DeviceProgram;

// An update of fewer than 32 bits swaps the aligned word round it, so that must be addressable.
DeviceProgram emit_device(const Loops *loops, const DeviceDialect *dialect);

#endif
