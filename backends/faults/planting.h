// What the faults share: ways to go over a graph or over kernels, and to build what replaces them.
#ifndef EDGEWISE_PLANTING_H
#define EDGEWISE_PLANTING_H

#include "backends/compiler/rewrite.h"
#include "backends/faults/passes.h"

// These two return true, as a pass does that refuses nothing. The rewriter gets no context.
bool plant_in_graph(Compilation *compilation, NodeRewriter *rewriter);
typedef void KernelSpoiler(const Compilation *compilation, Kernel *kernel);
bool plant_in_kernels(Compilation *compilation, KernelSpoiler *spoil);

// `x` with `amount` zeros at the end of an axis.
Node *planted_padding(Graph *graph, Node *x, int axis, Node *amount);
// Skips the reshapes and expansions with which import makes sizes agree.
const Node *planted_core(const Node *node);
// Puts a kernel over the same points before the one of step `at`, which stores `value` in its
// place.
void planted_prefill(Loops *loops, int at, Term *value);
// The distance between neighbours along an axis of a dense tensor.
Term *planted_stride(const Shapes *shapes, const Node *tensor, int axis);

static inline Line *planted_last_line(const Kernel *kernel) {
    return &kernel->body.lines[kernel->body.count - 1];
}

#endif
