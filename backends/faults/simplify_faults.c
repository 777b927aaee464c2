// Wrong rules of the simplifier. They see the graph before the right ones do.
#include "backends/faults/planting.h"

static Node *lose_step(Rewriting *at, Node *node, void *context) {
    (void)context;
    if (node->kind != NODE_SLICE || node->origin != OP_GETITEM)
        return node;
    const Term *size = rewrite_sizes(at, node->args[0])[node_axis(node, 0)];
    Extent extent = shapes_slice(at->shapes, node);
    return term_is(extent.start, 0) && extent.stop == size ? node->args[0] : node;
}

bool fault_full_slice_loses_step(Compilation *compilation) {
    return plant_in_graph(compilation, lose_step);
}

static bool is_run_time_slice(const Rewriting *at, const Node *node) {
    if (node->kind != NODE_SLICE || node->origin != OP_GETITEM ||
        !term_is(rewrite_scalar(at, node->args[3]), 1))
        return false;
    Extent extent = shapes_slice(at->shapes, node);
    return !term_is_constant(extent.length);
}

// Bound k of a slice, counted from the front, and at most `most`.
static Node *bound_within(Graph *graph, const Node *slice, int k, Node *most) {
    Node *bound = graph_from_front(graph, slice->args[1 + k],
                                   graph_size(graph, slice->args[0], slice->axes[0]));
    return graph_arithmetic(graph, FN_MIN,
                            graph_arithmetic(graph, FN_MAX, bound, graph_int(graph, 0)), most);
}

// The outer bounds are clamped to the whole axis, and not to the inner slice.
static Node *merge_with_one_clamp(Rewriting *at, Node *node, void *context) {
    (void)context;
    Graph *graph = at->graph;
    if (!is_run_time_slice(at, node) || !is_run_time_slice(at, node->args[0]) ||
        node_axis(node, 0) != node_axis(node->args[0], 0))
        return node;
    const Node *inner = node->args[0];
    Node *size = graph_size(graph, inner->args[0], inner->axes[0]);
    Node *origin = bound_within(graph, inner, 0, size), *bounds[3] = {[2] = node->args[3]};
    for (int k = 0; k < 2; k++)
        bounds[k] = graph_arithmetic(graph, FN_ADD, origin, bound_within(graph, node, k, size));
    return graph_slice(graph, inner->args[0], node->axes[0], bounds);
}

bool fault_nested_slice_one_clamp(Compilation *compilation) {
    return plant_in_graph(compilation, merge_with_one_clamp);
}

static bool is_cast(const Node *node) {
    return node->kind == NODE_MAP && node->function == FN_CONVERT;
}

static Node *cancel_pair(Rewriting *at, Node *node, void *context) {
    (void)context;
    if (!is_cast(node) || !dtype_is_float(node->dtype))
        return node;
    const Node *inner = node->args[0];
    bool cancels =
        is_cast(inner) && dtype_is_integer(inner->dtype) && dtype_is_float(inner->args[0]->dtype);
    return cancels ? graph_cast(at->graph, inner->args[0], node->dtype) : node;
}

bool fault_cast_pair_cancelled(Compilation *compilation) {
    return plant_in_graph(compilation, cancel_pair);
}

// From the write on, the copies of what it overwrites show the new contents.
static Node *share_with_copies(Rewriting *at, Node *node, void *context) {
    (void)context;
    const Graph *old = at->old;
    for (const Write *write = old->writes; write && write < old->writes + old->write_count;
         write++) {
        for (int id = 0; write->after == at->at && id < at->at->id; id++) {
            const Node *copy = old->nodes[id];
            if (is_cast(copy) && copy->origin == OP_CLONE && copy->args[0] == write->before)
                at->moved[id] = node;
        }
    }
    return node;
}

bool fault_copy_elided_before_write(Compilation *compilation) {
    return plant_in_graph(compilation, share_with_copies);
}
