// Faults in the sizes of results. Elements that exist only by such a mistake are zeros.
#include "backends/faults/planting.h"

// An end beyond this is taken for an open one.
enum { LARGEST_UNCLAMPED_END = 1 << 10 };

static Node *copy_for_zero(Rewriting *at, Node *node, void *context) {
    (void)context;
    if (node->kind != NODE_RESHAPE || (node->origin != OP_RESHAPE && node->origin != OP_VIEW))
        return node;
    Node *x = node->args[0], *sizes[MAX_AXES];
    bool copies = false;
    for (int axis = 0; axis < node->rank; axis++) {
        Node *size = node->args[1 + axis];
        bool zero = size->kind == NODE_LITERAL && size->integer == 0 && axis < x->rank;
        sizes[axis] = zero ? graph_size(at->graph, x, axis) : size;
        copies |= zero;
    }
    if (!copies)
        return node;
    Node *zero = graph_int(at->graph, 0);
    return graph_add_with(at->graph, (Node){NODE_FULL, node->dtype, node->rank, NODE_ARGS(zero)},
                          sizes, node->rank);
}

bool fault_reshape_zero_copies(Compilation *compilation) {
    return plant_in_graph(compilation, copy_for_zero);
}

static bool stretches(const Rewriting *at, const Node *node, int axis) {
    for (int k = 0; k < node->arg_count; k++) {
        int own = axis - node->rank + node->args[k]->rank;
        if (own >= 0 && term_is(rewrite_sizes(at, node->args[k])[own], 1))
            return true;
    }
    return false;
}

// Some operators are imported as several maps, whose broadcasts the program did not ask for.
static bool broadcasts_operands(const Node *node) {
    return node->kind == NODE_MATMUL ||
           (node->kind == NODE_MAP && node->arg_count > 1 && node->origin != OP_SOFTMAX &&
            node->origin != OP_MASKED_SELECT && node->origin != OP_MASKED_SCATTER);
}

static Node *take_larger(Rewriting *at, Node *node, void *context) {
    (void)context;
    Graph *graph = at->graph;
    Node *result = node;
    int rank = node->kind == NODE_MATMUL ? node->rank - 2 : node->rank;
    for (int axis = 0; broadcasts_operands(node) && axis < rank; axis++) {
        const Term *size = rewrite_sizes(at, node)[axis];
        if ((term_is_constant(size) && size->integer > 0) || !stretches(at, node, axis))
            continue;
        Node *zero = graph_int(graph, 0);
        Node *empty = graph_arithmetic(graph, FN_EQ, graph_size(graph, node, axis), zero);
        result = planted_padding(graph, result, axis, empty);
    }
    return result;
}

bool fault_broadcast_zero_one(Compilation *compilation) {
    return plant_in_graph(compilation, take_larger);
}

static Node *leave_end_unclamped(Rewriting *at, Node *node, void *context) {
    (void)context;
    Graph *graph = at->graph;
    if (node->kind != NODE_SLICE || node->origin != OP_GETITEM)
        return node;
    int axis = node_axis(node, 0);
    Node *x = node->args[0], *stop = node->args[2];
    const Term *end = rewrite_scalar(at, stop);
    if (!term_is_constant(end) || end->integer < 0 || end->integer > LARGEST_UNCLAMPED_END ||
        term_is_constant(rewrite_sizes(at, x)[axis]))
        return node;
    Node *size = graph_size(graph, x, axis), *zero = graph_int(graph, 0);
    Node *start =
        graph_arithmetic(graph, FN_MAX, graph_from_front(graph, node->args[1], size), zero);
    Node *excess =
        graph_arithmetic(graph, FN_MAX, graph_arithmetic(graph, FN_SUB, stop, size), zero);
    return graph_slice(graph, planted_padding(graph, x, axis, excess), axis,
                       (Node *[]){start, stop, node->args[3]});
}

bool fault_dynamic_end_unclamped(Compilation *compilation) {
    return plant_in_graph(compilation, leave_end_unclamped);
}

bool fault_inverted_range_refused(Compilation *compilation) {
    const Shapes *shapes = compilation->shapes;
    for (int id = 0; id < compilation->graph->node_count; id++) {
        const Node *node = compilation->graph->nodes[id];
        if (node->kind != NODE_SLICE)
            continue;
        Extent extent = shapes_slice(shapes, node);
        if (term_is_constant(extent.start) && term_is_constant(extent.stop) &&
            extent.start->integer > extent.stop->integer)
            return diagnose(compilation->diagnostic,
                            "a slice starts at %lld, after its end at %lld",
                            (long long)extent.start->integer, (long long)extent.stop->integer);
    }
    return true;
}

static bool fills_first_run(const Rewriting *at) {
    Shapes first = {&(Terms){at->old->arena}, at->old->subject->runs};
    shapes_infer(&first, at->old);
    const Term *length = shapes_slice(&first, at->at).length;
    return term_is_constant(length) && length->integer > 0 &&
           length == shapes_sizes(&first, at->at)[node_axis(at->at, 0)];
}

static Node *freeze_size(Rewriting *at, Node *node, void *context) {
    (void)context;
    Graph *graph = at->graph;
    if (node->kind != NODE_SLICE_SCATTER || !term_is(rewrite_scalar(at, node->args[2]), 0) ||
        !term_is(rewrite_scalar(at, node->args[4]), 1) || !fills_first_run(at))
        return node;
    int axis = node_axis(node, 0);
    Node *size = graph_size(graph, node, axis), *filled = graph_size(graph, node->args[1], axis);
    Node *whole =
        planted_padding(graph, node->args[1], axis, graph_arithmetic(graph, FN_SUB, size, filled));
    return graph_sized_like(graph, NODE_RESHAPE, node->dtype, whole, node);
}

bool fault_dynamic_dim_frozen(Compilation *compilation) {
    return plant_in_graph(compilation, freeze_size);
}

// Other nodes rely on the rank, so only what is returned goes wrong.
bool fault_empty_reduce_negative_axis(Compilation *compilation) {
    Graph *graph = compilation->graph;
    for (int i = 0; i < compilation->subject->program.output_count; i++) {
        const Node *node = graph->outputs[i];
        if ((node->kind == NODE_REDUCE || node->kind == NODE_MEAN) && node->axis_count == 1 &&
            node->axes[0] < 0 && term_is(shapes_count(compilation->shapes, node->args[0]), 0))
            graph->outputs[i] = graph_cast(graph, node->args[0], node->dtype);
    }
    shapes_infer(compilation->shapes, graph);
    return true;
}
