// The second pass: a term for each scalar of a graph, and for each size of each tensor.
#ifndef EDGEWISE_SHAPES_H
#define EDGEWISE_SHAPES_H

#include "backends/compiler/graph.h"
#include "backends/compiler/term.h"

// Start with `Shapes shapes = {terms}`.
typedef struct {
    Terms *terms;
    const Run *fixed; // if set, dynamic sizes are the constants that this run gives them
    int count;
    Term ***by_node;
} Shapes;

// Goes over the nodes that it has not seen yet.
void shapes_infer(Shapes *shapes, const Graph *graph);

static inline Term **shapes_sizes(const Shapes *shapes, const Node *tensor) {
    return shapes->by_node[tensor->id];
}

static inline Term *shapes_scalar(const Shapes *shapes, const Node *scalar) {
    return shapes->by_node[scalar->id][0];
}

static inline Term *shapes_count(const Shapes *shapes, const Node *tensor) {
    return term_product(shapes->terms, shapes_sizes(shapes, tensor), tensor->rank);
}

// The axes that a NODE_SQUEEZE drops in every run, if the declared sizes tell; else none.
Axes shapes_squeezed(const Shapes *shapes, const Node *node);

// What a NODE_SLICE or NODE_SLICE_SCATTER covers of its axis, with the bounds clamped.
typedef struct {
    Term *start, *stop, *step, *length;
} Extent;

Extent shapes_slice(const Shapes *shapes, const Node *node);

#endif
