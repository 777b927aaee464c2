#include "backends/faults/planting.h"

// The terms start afresh: the old ones know things about sizes that may no longer hold.
bool plant_in_graph(Compilation *compilation, NodeRewriter *rewriter) {
    Terms *terms = ARENA_NEW(compilation->arena, Terms);
    terms->arena = compilation->arena;
    Rewriting done = rewrite_graph(compilation->graph, terms, rewriter, NULL);
    compilation->graph = done.graph;
    compilation->shapes = done.shapes;
    return true;
}

bool plant_in_kernels(Compilation *compilation, KernelSpoiler *spoil) {
    const Loops *loops = compilation->loops;
    for (int i = 0; i < loops->step_count; i++)
        if (loops->steps[i].kind == STEP_KERNEL)
            spoil(compilation, loops->steps[i].kernel);
    return true;
}

Node *planted_padding(Graph *graph, Node *x, int axis, Node *amount) {
    Node *zero = graph_int(graph, 0), *widths[2 * MAX_AXES];
    int count = 2 * (x->rank - axis);
    for (int k = 0; k < count; k++)
        widths[k] = k == count - 1 ? amount : zero;
    return graph_add_with(graph, (Node){NODE_PAD, x->dtype, x->rank, NODE_ARGS(x, zero)}, widths,
                          count);
}

const Node *planted_core(const Node *node) {
    while (node->kind == NODE_RESHAPE || node->kind == NODE_EXPAND)
        node = node->args[0];
    return node;
}

void planted_prefill(Loops *loops, int at, Term *value) {
    Arena *arena = loops->terms->arena;
    Kernel *first = arena_copy(arena, loops->steps[at].kernel, sizeof(Kernel));
    Line store = {LINE_STORE, first->body.lines->target, value};
    first->extents = (Term **)arena_copy(arena, (const void *)first->extents,
                                         sizeof(Term *) * (size_t)first->rank);
    first->body = (Block){0};
    block_add(arena, &first->body, store);
    loops_add(loops, (Step){0});
    for (int i = loops->step_count - 1; i > at; i--)
        loops->steps[i] = loops->steps[i - 1];
    loops->steps[at].kernel = first;
}

Term *planted_stride(const Shapes *shapes, const Node *tensor, int axis) {
    return term_product(shapes->terms, shapes_sizes(shapes, tensor) + axis + 1,
                        tensor->rank - axis - 1);
}
