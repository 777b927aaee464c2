// Builds a graph anew, node by node, and lets a caller put other nodes in their places.
#ifndef EDGEWISE_REWRITE_H
#define EDGEWISE_REWRITE_H

#include "backends/compiler/shapes.h"

typedef struct {
    const Graph *old;
    Graph *graph;
    Shapes *shapes; // of `graph`; rewrite_sizes and rewrite_scalar keep them up to date
    Node **moved;   // by the id of an old node: what stands for it
    const Node *at; // the old node at hand
} Rewriting;

// Gets the copy of each old node but the inputs, over the new arguments and before its shape is
// inferred, so it may still change it. Returns it, or a node of the same dtype and rank.
typedef Node *NodeRewriter(Rewriting *rewriting, Node *node, void *context);

Rewriting rewrite_graph(const Graph *old, Terms *terms, NodeRewriter *rewriter, void *context);

// Drops the nodes on which no output and no input's final value depends. Returns how many.
int rewrite_drop_dead(Graph *graph, Shapes *shapes);

static inline Term **rewrite_sizes(const Rewriting *rewriting, const Node *tensor) {
    shapes_infer(rewriting->shapes, rewriting->graph);
    return shapes_sizes(rewriting->shapes, tensor);
}

static inline Term *rewrite_scalar(const Rewriting *rewriting, const Node *scalar) {
    return rewrite_sizes(rewriting, scalar)[0];
}

static inline Term *rewrite_count(const Rewriting *rewriting, const Node *tensor) {
    return term_product(rewriting->shapes->terms, rewrite_sizes(rewriting, tensor), tensor->rank);
}

#endif
