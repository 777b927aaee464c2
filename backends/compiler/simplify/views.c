// Rules for slices, writes to slices, and changes of shape or order.
#include "backends/compiler/simplify/simplifier.h"

// Two such steps can be multiplied with each other, and with a size.
enum { LARGEST_MERGED_STEP = 1 << 10 };

static Node *const *bounds_of(const Node *node) {
    return node->args + node->arg_count - 3;
}

static bool covers_axis(const Rewriting *at, const Node *node) {
    Extent extent = shapes_slice(at->shapes, node);
    return extent.length == rewrite_sizes(at, node->args[0])[node_axis(node, 0)];
}

// Both are slices, or writes to slices, of tensors with the same sizes.
static bool same_extent(const Rewriting *at, const Node *a, const Node *b) {
    Extent one = shapes_slice(at->shapes, a), other = shapes_slice(at->shapes, b);
    return node_axis(a, 0) == node_axis(b, 0) && one.start == other.start &&
           one.step == other.step && one.length == other.length;
}

Node *whole_slice(Rewriting *at, Node *node) {
    return covers_axis(at, node) ? node->args[0] : NULL;
}

Node *whole_write(Rewriting *at, Node *node) {
    return covers_axis(at, node) ? node->args[1] : NULL;
}

Node *slice_of_write(Rewriting *at, Node *node) {
    const Node *write = node->args[0];
    return write->kind == NODE_SLICE_SCATTER && same_extent(at, node, write) ? write->args[1]
                                                                             : NULL;
}

Node *write_of_own_slice(Rewriting *at, Node *node) {
    Node *x = node->args[0];
    const Node *source = node->args[1];
    return source->kind == NODE_SLICE && source->args[0] == x && same_extent(at, node, source)
               ? x
               : NULL;
}

// Bound k of a slice, counted from the front and within the axis.
static Node *clamped_bound(Graph *graph, const Node *slice, int k) {
    Node *size = graph_size(graph, slice->args[0], slice->axes[0]);
    Node *bound = graph_from_front(graph, bounds_of(slice)[k], size);
    return graph_arithmetic(graph, FN_MIN,
                            graph_arithmetic(graph, FN_MAX, bound, graph_int(graph, 0)), size);
}

static bool has_small_step(const Rewriting *at, const Node *slice) {
    const Term *step = rewrite_scalar(at, bounds_of(slice)[2]);
    return term_is_constant(step) && step->integer <= LARGEST_MERGED_STEP;
}

Node *slice_of_slice(Rewriting *at, Node *node) {
    Graph *graph = at->graph;
    const Node *inner = node->args[0];
    if (inner->kind != NODE_SLICE || node_axis(inner, 0) != node_axis(node, 0) ||
        !has_small_step(at, inner) || !has_small_step(at, node))
        return NULL;
    Node *origin = clamped_bound(graph, inner, 0), *step = bounds_of(inner)[2], *bounds[3];
    for (int k = 0; k < 2; k++) {
        Node *offset = graph_arithmetic(graph, FN_MUL, clamped_bound(graph, node, k), step);
        bounds[k] = graph_arithmetic(graph, FN_ADD, origin, offset);
    }
    bounds[2] = graph_arithmetic(graph, FN_MUL, step, bounds_of(node)[2]);
    return graph_slice(graph, inner->args[0], node->axes[0], bounds);
}

Node *same_shape(Rewriting *at, Node *node) {
    return same_sizes(at, node, node->args[0]) ? node->args[0] : NULL;
}

static Node *with_source(Rewriting *at, const Node *node, Node *source) {
    Node *copy = graph_add(at->graph, *node);
    copy->args[0] = source;
    return copy;
}

Node *reshape_of_reshape(Rewriting *at, Node *node) {
    const Node *x = node->args[0];
    bool reshapes = x->kind == NODE_RESHAPE || x->kind == NODE_SQUEEZE || x->kind == NODE_UNSQUEEZE;
    return reshapes ? with_source(at, node, x->args[0]) : NULL;
}

Node *permute_of_permute(Rewriting *at, Node *node) {
    const Node *inner = node->args[0];
    if (inner->kind != NODE_PERMUTE)
        return NULL;
    int axes[MAX_AXES];
    bool moves = false;
    for (int k = 0; k < node->rank; k++) {
        axes[k] = node_axis(inner, node_axis(node, k));
        moves |= axes[k] != k;
    }
    Node both = *inner;
    both.axes = axes;
    return moves ? graph_add(at->graph, both) : inner->args[0];
}

Node *flip_of_flip(Rewriting *at, Node *node) {
    const Node *inner = node->args[0];
    if (inner->kind != NODE_FLIP)
        return NULL;
    int axes[MAX_AXES];
    Node both = *inner;
    both.axes = axes;
    both.axis_count = 0;
    for (int axis = 0; axis < node->rank; axis++)
        if (axes_have(node_axes(node) ^ node_axes(inner), axis))
            axes[both.axis_count++] = axis;
    return both.axis_count ? graph_add(at->graph, both) : inner->args[0];
}
