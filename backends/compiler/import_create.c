// Import rules for run-time integers, for new tensors, and for writes of a whole tensor.
#include "backends/compiler/importer.h"
#include "backends/compiler/promote.h"

Node *import_size(const Call *call) {
    return graph_size(call->graph, call_node(call, 0), call_axis(call, 1, 0));
}

Value import_shape(const Call *call) {
    Node *x = call_node(call, 0);
    Value *sizes = ARENA_ARRAY(call->graph->arena, Value, x->rank);
    for (int axis = 0; axis < x->rank; axis++)
        sizes[axis] = value_of_scalar(graph_size(call->graph, x, axis));
    return (Value){TYPE_LIST, x->rank, .items = sizes};
}

Node *import_numel(const Call *call) {
    Node *x = call_node(call, 0);
    return graph_size_product(call->graph, x, 0, x->rank);
}

Node *import_item(const Call *call) {
    Node *x = call_node(call, 0);
    if (dtype_is_integer(x->dtype))
        return graph_item(call->graph, x);
    if (x->dtype == DTYPE_BOOL)
        return graph_add(call->graph,
                         (Node){NODE_SCALAR, DTYPE_BOOL, SCALAR_RANK,
                                NODE_ARGS(graph_item(call->graph, x), graph_int(call->graph, 0)),
                                .function = FN_NE, .compute = DTYPE_INT64});
    return graph_item(call->graph, graph_cast(call->graph, x, DTYPE_FLOAT64));
}

// `sizes` is the position of that argument.
static Node *full(const Call *call, int sizes, Node *value, DType dtype) {
    int rank = call->args[sizes].count;
    return graph_add_with(call->graph, (Node){NODE_FULL, dtype, rank, NODE_ARGS(value)},
                          call_nodes(call, sizes), rank);
}

Node *import_filled(const Call *call) {
    return full(call, 0, graph_int(call->graph, call->variant), call_dtype(call, 1, DTYPE_FLOAT32));
}

Node *import_full(const Call *call) {
    Node *value = call_node(call, 1);
    return full(call, 0, value, call_dtype(call, 2, promote_operands(&value, 1)));
}

Node *import_new_filled(const Call *call) {
    DType dtype = call_dtype(call, 2, call_node(call, 0)->dtype);
    return full(call, 1, graph_int(call->graph, call->variant), dtype);
}

Node *import_new_full(const Call *call) {
    DType dtype = call_dtype(call, 3, call_node(call, 0)->dtype);
    return full(call, 1, call_node(call, 2), dtype);
}

Node *import_filled_like(const Call *call) {
    Node *x = call_node(call, 0);
    return graph_broadcast(call->graph, graph_int(call->graph, call->variant),
                           call_dtype(call, 1, x->dtype), x);
}

Node *import_full_like(const Call *call) {
    Node *x = call_node(call, 0);
    return graph_broadcast(call->graph, call_node(call, 1), call_dtype(call, 2, x->dtype), x);
}

Node *import_overwrite(const Call *call) {
    Node *x = call_node(call, 0);
    return graph_broadcast(call->graph, call_node(call, 1), x->dtype, x);
}

Node *import_zero(const Call *call) {
    Node *x = call_node(call, 0);
    return graph_broadcast(call->graph, graph_int(call->graph, 0), x->dtype, x);
}

Node *import_arange(const Call *call) {
    Node *bounds[3];
    for (int k = 0; k < 3; k++)
        bounds[k] = call_node_or(call, k, k == 2);
    DType dtype = call_dtype(call, 3, promote_pair(promote_operands(bounds, 3), DTYPE_INT64));
    return graph_add(call->graph, (Node){NODE_ARANGE, dtype, 1, 3, bounds});
}

Node *import_eye(const Call *call) {
    Graph *graph = call->graph;
    DType dtype = call_dtype(call, 2, DTYPE_FLOAT32);
    Node *rows = call_node(call, 0);
    Node *columns = value_given(call->args[1]) ? call_node(call, 1) : rows;
    Node *one = graph_int(graph, 1), *diagonal = graph_int(graph, 0);
    Node *ones = graph_add(graph, (Node){NODE_FULL, dtype, 2, NODE_ARGS(one, rows, columns)});
    Node *lower = graph_add(
        graph, (Node){NODE_TRIANGLE, dtype, 2, NODE_ARGS(ones, diagonal), .function = FN_LE});
    return graph_add(
        graph, (Node){NODE_TRIANGLE, dtype, 2, NODE_ARGS(lower, diagonal), .function = FN_GE});
}

static void collect_scalars(Arena *arena, Value data, Node *list) {
    if (data.type != TYPE_LIST)
        ARENA_PUSH(arena, list->args, list->arg_count, data.scalar);
    else
        for (int i = 0; i < data.count; i++)
            collect_scalars(arena, data.items[i], list);
}

Node *import_tensor(const Call *call) {
    Graph *graph = call->graph;
    Node list = {NODE_LIST, DTYPE_FLOAT32, 1};
    collect_scalars(graph->arena, call->args[0], &list);
    if (list.arg_count)
        list.dtype = promote_operands(list.args, list.arg_count);
    list.dtype = call_dtype(call, 1, list.dtype);
    Node *flat = graph_add(graph, list), *sizes[MAX_AXES];
    int rank = 0;
    for (Value level = call->args[0]; level.type == TYPE_LIST && rank < MAX_AXES;) {
        sizes[rank++] = graph_int(graph, level.count);
        level = level.count ? level.items[0] : (Value){TYPE_NONE};
    }
    if (rank == 1)
        return flat;
    return graph_add_with(graph, (Node){NODE_RESHAPE, flat->dtype, rank, NODE_ARGS(flat)}, sizes,
                          rank);
}
