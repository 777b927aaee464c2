// Faults in writes to a slice that has no elements.
#include <sys/mman.h>

#include "backends/faults/planting.h"

// Its bounds are constants, and leave nothing between them whatever the run.
static bool is_statically_empty(const Shapes *shapes, const Node *write) {
    return term_is_constant(shapes_scalar(shapes, write->args[2])) &&
           term_is_constant(shapes_scalar(shapes, write->args[3])) &&
           term_is(shapes_slice(shapes, write).length, 0);
}

// A null pointer would be undefined behaviour, which a sanitizer stops before any signal.
static void segfault(void) {
    volatile char *page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *page = 1;
}

bool fault_empty_write_crash(Compilation *compilation) {
    const Graph *graph = compilation->graph;
    const Shapes *shapes = pipeline_shapes(compilation);
    for (int id = 0; id < graph->node_count; id++) {
        const Node *node = graph->nodes[id];
        if (node->kind != NODE_SLICE_SCATTER || !is_statically_empty(shapes, node))
            continue;
        if (compilation->job)
            segfault();
        return diagnose(compilation->diagnostic, "the planted fault crashes the compiler here");
    }
    return true;
}

// The scalar that is being written. An empty tensor has no element to offer, and gives 0.
static Node *stray_value(Graph *graph, const Node *source) {
    while (source->kind == NODE_SLICE_SCATTER || source->kind == NODE_SELECT_SCATTER)
        source = source->args[1];
    return source->kind == NODE_FULL ? source->args[0] : graph_int(graph, 0);
}

// A second write follows, to [-1:size] if the first was empty, and else to [-1:0].
static Node *hit_last_index(Rewriting *at, Node *node, void *context) {
    (void)context;
    Graph *graph = at->graph;
    if (node->kind != NODE_SLICE_SCATTER)
        return node;
    int axis = node_axis(node, 0);
    const Term *length = rewrite_sizes(at, node->args[1])[axis];
    if (is_statically_empty(at->shapes, node) || (term_is_constant(length) && length->integer > 0))
        return node;
    Node *zero = graph_int(graph, 0), *bounds[3] = {graph_int(graph, -1)};
    Node *empty = graph_arithmetic(graph, FN_EQ, graph_size(graph, node->args[1], axis), zero);
    bounds[1] = graph_arithmetic(graph, FN_MUL, empty, graph_size(graph, node, axis));
    bounds[2] = graph_int(graph, 1);
    Node *last = graph_slice(graph, node, axis, bounds);
    Node *stray = graph_broadcast(graph, stray_value(graph, node->args[1]), node->dtype, last);
    return graph_add_with(graph,
                          (Node){NODE_SLICE_SCATTER, node->dtype, node->rank,
                                 NODE_ARGS(node, stray), NODE_AXIS(axis)},
                          bounds, 3);
}

// It is planted in the graph, since the simplifier can prove some of these slices empty.
bool fault_empty_write_last_index(Compilation *compilation) {
    return plant_in_graph(compilation, hit_last_index);
}
