// Lays each kernel out on a GPU's grid, a thread for each point.
#ifndef EDGEWISE_GRID_H
#define EDGEWISE_GRID_H

#include "backends/compiler/loops.h"

enum { THREADS_A_BLOCK = 32 };

// Each kernel then has one axis, of threads: whole blocks of them, and none where it has no points.
// Its body is one LINE_IF, the tail guard, whose first line defines the former position.
void grid_lay_out(Loops *loops);

// What a thread needs from the host, each once and in the order of first use.
typedef struct {
    int element_count, scalar_count;
    const Term **elements; // a load for each pair of buffer and dtype, whatever its position
    const Term **scalars;  // that are not constants
} KernelParameters;

KernelParameters grid_parameters(Arena *arena, const Kernel *kernel);

#endif
