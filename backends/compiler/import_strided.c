// Import rules for the views that PyTorch defines by strides. The graph has none, so they pick
// their elements by position.
#include "backends/compiler/importer.h"

Value import_view_dtype(const Call *call) {
    View *view = view_as_dtype(call->graph, call->args[0].object->view, call->args[1].dtype);
    return value_of_view(call->graph, view);
}

// start, start + step... below `end`.
static Node *positions(Graph *graph, Node *start, Node *end, Node *step) {
    return graph_add(graph, (Node){NODE_ARANGE, DTYPE_INT64, 1, NODE_ARGS(start, end, step)});
}

// The view that `picked` takes of the first argument, with one of its axes moved to the end.
static Value with_axis_last(const Call *call, Node *picked, int moved) {
    Graph *graph = call->graph;
    View *view = view_derive(graph, call->args[0].object->view, picked);
    int axes[MAX_AXES], last = picked->rank - 1;
    for (int axis = 0; axis <= last; axis++)
        axes[axis] = axis == last ? moved : axis + (axis >= moved);
    if (moved < last)
        view = view_derive(graph, view,
                           graph_add(graph, (Node){NODE_PERMUTE, picked->dtype, picked->rank,
                                                   NODE_ARGS(picked), picked->rank, axes}));
    return value_of_view(graph, view);
}

Value import_diagonal(const Call *call) {
    Graph *graph = call->graph;
    Node *x = call_node(call, 0), *zero = graph_int(graph, 0), *one = graph_int(graph, 1);
    int rows = (call_axis(call, 2, 0) + x->rank) % x->rank;
    int columns = (call_axis(call, 3, 1) + x->rank) % x->rank;
    int axes[] = {rows < columns ? rows : columns, rows < columns ? columns : rows};
    Node *offset = call_node_or(call, 1, 0), *starts[2], *left[2], *indices[2];
    for (int k = 0; k < 2; k++) {
        Node *size = graph_size(graph, x, axes[k]);
        Node *shift = axes[k] == columns ? offset : graph_arithmetic(graph, FN_SUB, zero, offset);
        starts[k] =
            graph_arithmetic(graph, FN_MIN, graph_arithmetic(graph, FN_MAX, shift, zero), size);
        left[k] = graph_arithmetic(graph, FN_SUB, size, starts[k]);
    }
    Node *length = graph_arithmetic(graph, FN_MIN, left[0], left[1]);
    Node *steps = positions(graph, zero, length, one);
    for (int k = 0; k < 2; k++)
        indices[k] = graph_map(graph, FN_ADD, DTYPE_INT64, steps, starts[k], NULL);
    Node *picked = graph_index(graph, x, indices, axes, 2);
    return with_axis_last(call, picked, node_index_layout(picked).block_at);
}

Value import_unfold(const Call *call) {
    Graph *graph = call->graph;
    Node *x = call_node(call, 0), *zero = graph_int(graph, 0), *one = graph_int(graph, 1);
    Node *size = call_node(call, 2);
    if (x->rank == 0) {
        Node *row = graph_unsqueeze(graph, x, 0);
        View *view = view_derive(graph, call->args[0].object->view, row);
        Node *window = graph_slice(graph, row, 0, (Node *[]){zero, size, one});
        return value_of_view(graph, view_derive(graph, view, window));
    }
    int axis = (call_axis(call, 1, 0) + x->rank) % x->rank;
    Node *spare = graph_arithmetic(graph, FN_SUB, graph_size(graph, x, axis), size);
    Node *end = graph_arithmetic(graph, FN_ADD, spare, one);
    Node *step = graph_arithmetic(graph, FN_MIN, call_node(call, 3), end);
    Node *starts = graph_unsqueeze(graph, positions(graph, zero, end, step), 1);
    Node *index =
        graph_map(graph, FN_ADD, DTYPE_INT64, starts, positions(graph, zero, size, one), NULL);
    return with_axis_last(call, graph_index(graph, x, &index, &axis, 1), axis + 1);
}
