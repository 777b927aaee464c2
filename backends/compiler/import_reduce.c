// Import rules for reductions, running sums, softmax, matmul and sorts.
#include "backends/compiler/importer.h"
#include "backends/compiler/promote.h"

// Completes `node` as a reduction of the first argument over the axes that the second names.
static Node *reduce_listed(const Call *call, Node node) {
    Node *x = call_node(call, 0);
    int axes[MAX_AXES];
    node.axes = axes;
    node.axis_count = call_axes(call, 1, x, axes);
    node.keepdim = call_constant(call, 2, false);
    node.rank = node.keepdim ? x->rank : x->rank - node.axis_count;
    return graph_add_with(call->graph, node, &x, 1);
}

// For all but `any` and `all`, an empty list of axes means every axis.
static Node *reduce(const Call *call, Node node) {
    Call plain = *call;
    if (plain.args[1].type == TYPE_LIST && plain.args[1].count == 0)
        plain.args[1].type = TYPE_NONE;
    return reduce_listed(&plain, node);
}

static DType widened(const Node *x) {
    return dtype_is_float(x->dtype) ? x->dtype : DTYPE_INT64;
}

Node *import_sum(const Call *call) {
    DType dtype = call_dtype(call, 3, widened(call_node(call, 0)));
    return reduce(
        call, (Node){NODE_REDUCE, dtype, .function = (Function)call->variant, .compute = dtype});
}

Node *import_mean(const Call *call) {
    DType dtype = call_dtype(call, 3, call_node(call, 0)->dtype);
    return reduce(call,
                  (Node){NODE_MEAN, dtype, .function = FN_ADD, .compute = promote_half(dtype)});
}

Node *import_extreme(const Call *call) {
    DType dtype = call_node(call, 0)->dtype;
    return reduce(
        call, (Node){NODE_REDUCE, dtype, .function = (Function)call->variant, .compute = dtype});
}

Node *import_arg_extreme(const Call *call) {
    return reduce(call, (Node){NODE_ARG_REDUCE, DTYPE_INT64, .function = (Function)call->variant,
                               .compute = call_node(call, 0)->dtype});
}

Node *import_truth(const Call *call) {
    DType dtype = call_node(call, 0)->dtype == DTYPE_UINT8 ? DTYPE_UINT8 : DTYPE_BOOL;
    return reduce_listed(call, (Node){NODE_REDUCE, dtype, .function = (Function)call->variant,
                                      .compute = DTYPE_BOOL});
}

Node *import_count_nonzero(const Call *call) {
    return reduce(call,
                  (Node){NODE_REDUCE, DTYPE_INT64, .function = FN_ADD, .compute = DTYPE_BOOL});
}

Node *import_scan(const Call *call) {
    Node *x = call_node(call, 0);
    DType dtype = call_dtype(call, 2, call->expr->in_place ? x->dtype : widened(x));
    if (x->rank == 0)
        return graph_cast(call->graph, x, dtype);
    int axis = call_axis(call, 1, 0);
    return graph_add(call->graph, (Node){NODE_CUMSUM, dtype, x->rank, NODE_ARGS(x), NODE_AXIS(axis),
                                         (Function)call->variant, dtype});
}

Node *import_softmax(const Call *call) {
    Graph *graph = call->graph;
    Node *given = call_node(call, 0);
    DType dtype = call_dtype(call, 2, given->dtype);
    DType compute = promote_half(promote_to_float(dtype));
    Node *x = graph_cast(graph, graph_shrunk_if_empty(graph, given), dtype);
    int axes[MAX_AXES], count = call_axes(call, 1, x, axes);
    Node along = {NODE_REDUCE, compute, x->rank, 0, NULL, count, axes, FN_MAX, compute, true};
    Node *largest = graph_add_with(graph, along, &x, 1);
    Node *shifted = graph_map(graph, FN_SUB, compute, x, largest, NULL);
    Node *weights = graph_map(graph, FN_EXP, compute, shifted, NULL, NULL);
    along.function = FN_ADD;
    Node *total = graph_add_with(graph, along, &weights, 1);
    Node *shares =
        graph_cast(graph, graph_map(graph, FN_DIV, compute, weights, total, NULL), dtype);
    return x->rank < 2 ? shares : graph_sized_like(graph, NODE_RESHAPE, dtype, shares, given);
}

// A vector is a row on the left and a column on the right, and that axis goes again.
Node *import_matmul(const Call *call) {
    Graph *graph = call->graph;
    Node *left = call_node(call, 0), *right = call_node(call, 1);
    Node *a = left->rank == 1 ? graph_unsqueeze(graph, left, 0) : left;
    Node *b = right->rank == 1 ? graph_unsqueeze(graph, right, 1) : right;
    b = graph_cast(graph, b, a->dtype);
    int rank = a->rank > b->rank ? a->rank : b->rank;
    Node *product = graph_add(graph, (Node){NODE_MATMUL, a->dtype, rank, NODE_ARGS(a, b)});
    if (left->rank == 1)
        product = graph_squeeze(graph, product, -2);
    return right->rank == 1 ? graph_squeeze(graph, product, -1) : product;
}

// A stable order is also right where the program asks for none.
static Node *sorting_order(const Call *call, Node *x) {
    int axis = call_axis(call, SORT_DIM, -1);
    Function direction = call_constant(call, SORT_DESCENDING, false) ? FN_GT : FN_LT;
    return graph_add(call->graph, (Node){NODE_ARGSORT, DTYPE_INT64, x->rank, NODE_ARGS(x),
                                         NODE_AXIS(axis), direction, x->dtype});
}

Node *import_argsort(const Call *call) {
    Node *x = call_node(call, 0);
    return x->rank ? sorting_order(call, x)
                   : graph_broadcast(call->graph, graph_int(call->graph, 0), DTYPE_INT64, x);
}

Node *import_sort(const Call *call) {
    if (call->result == 1)
        return import_argsort(call);
    Node *x = call_node(call, 0);
    if (x->rank == 0)
        return x;
    Node *order = sorting_order(call, x);
    return graph_add(call->graph, (Node){NODE_GATHER, x->dtype, x->rank, NODE_ARGS(x, order),
                                         NODE_AXIS(order->axes[0])});
}
