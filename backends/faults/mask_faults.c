// Faults of import that concern masks.
#include "backends/faults/planting.h"

// The verifier then refuses the mask, as it would any index that is not made of integers.
bool fault_mask_as_index(Compilation *compilation) {
    const Graph *graph = compilation->graph;
    for (int id = 0; id < graph->node_count; id++) {
        Node *node = graph->nodes[id];
        if (node->kind != NODE_INDEX || node->origin != OP_GETITEM || node->axis_count != 1)
            continue;
        const Node *index = node->args[1];
        if (index->kind == NODE_MASK && index->args[0]->dtype == DTYPE_BOOL)
            node->args[1] = index->args[0];
    }
    return true;
}

static bool picks_by_mask(const Node *node) {
    if (node->kind != NODE_INDEX && node->kind != NODE_INDEX_PUT)
        return false;
    for (int k = 0; k < node->axis_count; k++)
        if (node_index_layout(node).indices[k]->kind == NODE_MASK)
            return true;
    return false;
}

static bool call_picks_by_mask(const Graph *graph, int call) {
    for (int id = 0; id < graph->node_count; id++)
        if (graph->nodes[id]->call == call && picks_by_mask(graph->nodes[id]))
            return true;
    return false;
}

// A call may also take the steps of an older view again.
static bool is_written_in_call(const Graph *graph, const Node *index, int call) {
    for (int id = index->id + 1; id < graph->node_count; id++) {
        const Node *user = graph->nodes[id];
        if (user->kind == NODE_SELECT && user->args[1] == index)
            return user->call == call;
    }
    return false;
}

static Node *zeroed_indices(Graph *graph, const Node *node) {
    Node *args[MAX_AXES + 2], changed = *node;
    for (int k = 0; k < node->arg_count; k++) {
        Node *arg = args[k] = node->args[k];
        if (k >= node->arg_count - node->axis_count && arg->kind != NODE_MASK)
            args[k] = graph_broadcast(graph, graph_int(graph, 0), DTYPE_INT64, arg);
    }
    changed.args = args;
    return graph_add(graph, changed);
}

// Later nodes rely on the rank, so the axis still goes: its first position is taken.
static Node *drop_other_index(Rewriting *at, Node *node, void *context) {
    (void)context;
    if (picks_by_mask(node))
        return zeroed_indices(at->graph, node);
    bool selects = node->kind == NODE_SELECT || node->kind == NODE_SELECT_SCATTER;
    if (!selects || !call_picks_by_mask(at->old, at->at->call) ||
        !is_written_in_call(at->old, at->at->args[node->arg_count - 1], at->at->call))
        return node;
    Node *first = graph_int(at->graph, 0), *changed = graph_add(at->graph, *node);
    changed->args[node->arg_count - 1] = first;
    return changed;
}

bool fault_mask_drops_other_index(Compilation *compilation) {
    return plant_in_graph(compilation, drop_other_index);
}

// As if the write had become where(mask, value, x), which only works out where the sizes agree.
static Node *align_trailing(Rewriting *at, Node *node, void *context) {
    (void)context;
    if (node->kind != NODE_INDEX_PUT || node->axis_count != 1 || node->axes[0] != 0 ||
        !picks_by_mask(node))
        return node;
    Node *x = node->args[0], *values = node->args[1], *mask = node->args[2];
    int span = node_index_span(mask), first = x->rank - span;
    bool agrees = first > 0 && values->args[0]->rank <= 0;
    for (int axis = 0; agrees && axis < span; axis++)
        agrees = rewrite_sizes(at, x)[axis] == rewrite_sizes(at, x)[first + axis];
    if (!agrees)
        return node;
    Node *picked = graph_index(at->graph, x, &mask, &first, 1);
    return graph_index_put(at->graph, picked, values->args[0], node->accumulate);
}

bool fault_mask_aligns_trailing(Compilation *compilation) {
    return plant_in_graph(compilation, align_trailing);
}

// For each element of the mask, how many before it are set.
static Node *ranks_within(Graph *graph, Node *mask) {
    Node *flat = graph_cast(graph, graph_flatten(graph, mask), DTYPE_BOOL);
    Node *counts = graph_add(graph, (Node){NODE_CUMSUM, DTYPE_INT64, 1, NODE_ARGS(flat),
                                           NODE_AXIS(0), FN_ADD, DTYPE_INT64});
    Node *ranks = graph_map(graph, FN_SUB, DTYPE_INT64, counts, flat, NULL);
    return graph_sized_like(graph, NODE_RESHAPE, DTYPE_INT64, ranks, mask);
}

static Node *count_unexpanded(Rewriting *at, Node *node, void *context) {
    (void)context;
    Graph *graph = at->graph;
    if (node->kind != NODE_INDEX_PUT || node->origin != OP_MASKED_SCATTER || !picks_by_mask(node))
        return node;
    Node *set = node->args[2], *expanded = set->args[0];
    if (expanded->kind != NODE_EXPAND || expanded->args[0]->rank != expanded->rank)
        return node;
    Node *ranks =
        graph_broadcast(graph, ranks_within(graph, expanded->args[0]), DTYPE_INT64, expanded);
    Node *taken = graph_index(graph, ranks, &set, node->axes, 1);
    Node *values = graph_index(graph, node->args[1], &taken, node->axes, 1);
    return graph_index_put(graph, graph_index(graph, node->args[0], &set, node->axes, 1), values,
                           false);
}

bool fault_masked_scatter_no_broadcast(Compilation *compilation) {
    return plant_in_graph(compilation, count_unexpanded);
}
