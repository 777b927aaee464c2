// Building graph nodes, and reading their axes.
#include "backends/compiler/graph.h"

const NodeKindInfo NODE_KINDS[NODE_KIND_COUNT] = {
    [NODE_LITERAL] = {"literal", ""},
    [NODE_SIZE] = {"size", "t"},
    [NODE_ITEM] = {"item", "t"},
    [NODE_SCALAR] = {"scalar", "ss*"},
    [NODE_INPUT] = {"input", ""},
    [NODE_FULL] = {"full", "si*"},
    [NODE_ARANGE] = {"arange", "sss"},
    [NODE_LIST] = {"list", "s*"},
    [NODE_MAP] = {"map", "oo*"},
    [NODE_BITCAST] = {"bitcast", "t"},
    [NODE_RESHAPE] = {"reshape", "di*"},
    [NODE_SQUEEZE] = {"squeeze", "d"},
    [NODE_UNSQUEEZE] = {"unsqueeze", "d"},
    [NODE_PERMUTE] = {"permute", "d"},
    [NODE_EXPAND] = {"expand", "di*"},
    [NODE_UNEXPAND] = {"unexpand", "dd"},
    [NODE_SLICE] = {"slice", "diii"},
    [NODE_SELECT] = {"select", "di"},
    [NODE_SLICE_SCATTER] = {"slice_scatter", "ddiii"},
    [NODE_SELECT_SCATTER] = {"select_scatter", "ddi"},
    [NODE_FLIP] = {"flip", "d"},
    [NODE_ROLL] = {"roll", "di"},
    [NODE_REPEAT] = {"repeat", "di*"},
    [NODE_PAD] = {"pad", "dsi*"},
    [NODE_CAT] = {"cat", "dd*"},
    [NODE_TRIANGLE] = {"triangle", "di"},
    [NODE_MASK] = {"mask", "ti"},
    [NODE_NONZERO] = {"nonzero", "x"},
    [NODE_RUNS] = {"runs", "xi"},
    [NODE_INDEX] = {"index", "dxx*"},
    [NODE_INDEX_PUT] = {"index_put", "ddxx*"},
    [NODE_GATHER] = {"gather", "dx"},
    [NODE_SCATTER] = {"scatter", "ddx"},
    [NODE_REDUCE] = {"reduce", "t"},
    [NODE_MEAN] = {"mean", "t"},
    [NODE_ARG_REDUCE] = {"arg_reduce", "t"},
    [NODE_CUMSUM] = {"cumsum", "t"},
    [NODE_ARGSORT] = {"argsort", "t"},
    [NODE_MATMUL] = {"matmul", "dd"},
};

Node *graph_add_with(Graph *graph, Node node, Node *const *more, int count) {
    if (node.rank > MAX_AXES)
        bug("a %s of rank %d", NODE_KINDS[node.kind].name, node.rank);
    Node **args = ARENA_ARRAY(graph->arena, Node *, node.arg_count + count);
    for (int i = 0; i < node.arg_count; i++)
        args[i] = node.args[i];
    for (int i = 0; i < count; i++)
        args[node.arg_count++] = more[i];
    node.args = args;
    node.axes = arena_copy(graph->arena, node.axes, sizeof(int) * (size_t)node.axis_count);
    node.id = graph->node_count;
    node.origin = graph->origin;
    node.call = graph->call;
    Node *added = arena_copy(graph->arena, &node, sizeof node);
    ARENA_PUSH(graph->arena, graph->nodes, graph->node_count, added);
    return added;
}

Node *graph_add(Graph *graph, Node node) {
    return graph_add_with(graph, node, NULL, 0);
}

Node *graph_int(Graph *graph, int64_t value) {
    return graph_add(graph, (Node){NODE_LITERAL, DTYPE_INT64, SCALAR_RANK, .integer = value});
}

Node *graph_float(Graph *graph, double value) {
    return graph_add(graph, (Node){NODE_LITERAL, DTYPE_FLOAT64, SCALAR_RANK, .real = value});
}

Node *graph_arithmetic(Graph *graph, Function function, Node *a, Node *b) {
    return graph_add(graph, (Node){NODE_SCALAR, DTYPE_INT64, SCALAR_RANK, NODE_ARGS(a, b),
                                   .function = function, .compute = DTYPE_INT64});
}

Node *graph_size(Graph *graph, Node *x, int axis) {
    return graph_add(graph,
                     (Node){NODE_SIZE, DTYPE_INT64, SCALAR_RANK, NODE_ARGS(x), NODE_AXIS(axis)});
}

Node *graph_size_product(Graph *graph, Node *x, int from, int to) {
    Node *product = from < to ? graph_size(graph, x, from) : graph_int(graph, 1);
    for (int axis = from + 1; axis < to; axis++)
        product = graph_arithmetic(graph, FN_MUL, product, graph_size(graph, x, axis));
    return product;
}

Node *graph_item(Graph *graph, Node *x) {
    DType dtype = x->dtype == DTYPE_FLOAT64 ? DTYPE_FLOAT64 : DTYPE_INT64;
    return graph_add(
        graph, (Node){NODE_ITEM, dtype, SCALAR_RANK, NODE_ARGS(x), .integer = graph->item_count++});
}

Node *graph_from_front(Graph *graph, Node *place, Node *size) {
    Node *negative = graph_arithmetic(graph, FN_LT, place, graph_int(graph, 0));
    return graph_arithmetic(graph, FN_ADD, place, graph_arithmetic(graph, FN_MUL, negative, size));
}

Node *graph_map(Graph *graph, Function function, DType compute, Node *a, Node *b, Node *c) {
    bool truth = function_compares(function) || function_is_logical(function);
    Node node = {NODE_MAP,           truth ? DTYPE_BOOL : compute, 0,
                 NODE_ARGS(a, b, c), .function = function,         .compute = compute};
    node.arg_count = 1 + (b != NULL) + (c != NULL);
    for (int i = 0; i < node.arg_count; i++)
        if (node.args[i]->rank > node.rank)
            node.rank = node.args[i]->rank;
    return graph_add(graph, node);
}

Node *graph_cast(Graph *graph, Node *x, DType dtype) {
    return x->dtype == dtype ? x : graph_map(graph, FN_CONVERT, dtype, x, NULL, NULL);
}

Node *graph_bitcast(Graph *graph, Node *x, DType dtype) {
    if (x->dtype == dtype)
        return x;
    return graph_add(graph, (Node){NODE_BITCAST, dtype, x->rank, NODE_ARGS(x)});
}

Node *graph_flatten(Graph *graph, Node *x) {
    if (x->rank == 1)
        return x;
    Node *count = graph_size_product(graph, x, 0, x->rank);
    return graph_add(graph, (Node){NODE_RESHAPE, x->dtype, 1, NODE_ARGS(x, count)});
}

Node *graph_unsqueeze(Graph *graph, Node *x, int axis) {
    return graph_add(graph,
                     (Node){NODE_UNSQUEEZE, x->dtype, x->rank + 1, NODE_ARGS(x), NODE_AXIS(axis)});
}

Node *graph_slice(Graph *graph, Node *x, int axis, Node *const bounds[3]) {
    return graph_add_with(
        graph, (Node){NODE_SLICE, x->dtype, x->rank, NODE_ARGS(x), NODE_AXIS(axis)}, bounds, 3);
}

Node *graph_squeeze(Graph *graph, Node *x, int axis) {
    return graph_add(graph,
                     (Node){NODE_SQUEEZE, x->dtype, x->rank - 1, NODE_ARGS(x), NODE_AXIS(axis)});
}

Node *graph_sized_like(Graph *graph, NodeKind kind, DType dtype, Node *x, Node *like) {
    Node *sizes[MAX_AXES];
    for (int axis = 0; axis < like->rank; axis++)
        sizes[axis] = graph_size(graph, like, axis);
    return graph_add_with(graph, (Node){kind, dtype, like->rank, NODE_ARGS(x)}, sizes, like->rank);
}

Node *graph_shrunk_if_empty(Graph *graph, Node *x) {
    if (x->rank < 2)
        return x;
    Node *any = graph_int(graph, 1), *sizes[MAX_AXES];
    for (int axis = 0; axis < x->rank; axis++) {
        sizes[axis] = graph_size(graph, x, axis);
        any = graph_arithmetic(graph, FN_MIN, any, sizes[axis]);
    }
    for (int axis = 0; axis < x->rank; axis++)
        sizes[axis] = graph_arithmetic(graph, FN_MUL, sizes[axis], any);
    return graph_add_with(graph, (Node){NODE_RESHAPE, x->dtype, x->rank, NODE_ARGS(x)}, sizes,
                          x->rank);
}

Node *graph_broadcast(Graph *graph, Node *value, DType dtype, Node *like) {
    if (node_is_scalar(value))
        return graph_sized_like(graph, NODE_FULL, dtype, value, like);
    while (value->rank > like->rank)
        value = graph_squeeze(graph, value, 0);
    return graph_sized_like(graph, NODE_EXPAND, dtype, graph_cast(graph, value, dtype), like);
}

Node *graph_total(Graph *graph, Node *x, DType compute) {
    int axes[MAX_AXES];
    for (int axis = 0; axis < x->rank; axis++)
        axes[axis] = axis;
    return graph_add(
        graph, (Node){NODE_REDUCE, DTYPE_INT64, 0, NODE_ARGS(x), x->rank, axes, FN_ADD, compute});
}

Node *graph_mask(Graph *graph, Node *mask) {
    Node *count = graph_item(graph, graph_total(graph, mask, DTYPE_BOOL));
    return graph_add(graph, (Node){NODE_MASK, DTYPE_INT64, 1, NODE_ARGS(mask, count)});
}

Node *graph_index(Graph *graph, Node *x, Node *const *indices, const int *axes, int count) {
    Node *index = graph_add_with(graph, (Node){NODE_INDEX, x->dtype, 0, NODE_ARGS(x), count, axes},
                                 indices, count);
    index->rank = node_index_layout(index).rank;
    return index;
}

Node *graph_index_put(Graph *graph, Node *index, Node *values, bool accumulate) {
    Node *x = index->args[0];
    values = graph_broadcast(graph, values, x->dtype, index);
    Node put = {NODE_INDEX_PUT,          x->dtype,          x->rank,
                NODE_ARGS(x, values),    index->axis_count, index->axes,
                .accumulate = accumulate};
    return graph_add_with(graph, put, index->args + 1, index->axis_count);
}

bool *graph_mark_results(const Graph *graph) {
    const Program *program = &graph->subject->program;
    bool *marks = ARENA_ARRAY(graph->arena, bool, graph->node_count);
    for (int i = 0; i < program->output_count; i++)
        marks[graph->outputs[i]->id] = true;
    for (int i = 0; i < program->input_count; i++) {
        if (graph->effects[i].contents)
            marks[graph->effects[i].contents->id] = true;
        if (graph->effects[i].reshaped)
            marks[graph->effects[i].reshaped->id] = true;
    }
    return marks;
}

int node_axis(const Node *node, int k) {
    int rank = node->kind == NODE_UNSQUEEZE ? node->rank : node->args[0]->rank;
    return node->axes[k] < 0 ? node->axes[k] + rank : node->axes[k];
}

Axes node_axes(const Node *node) {
    Axes axes = 0;
    for (int k = 0; k < node->axis_count; k++)
        axes |= (Axes)1 << node_axis(node, k);
    return axes;
}

int node_index_span(const Node *index) {
    return index->kind == NODE_MASK ? index->args[0]->rank : 1;
}

IndexLayout node_index_layout(const Node *node) {
    IndexLayout layout = {node->args + node->arg_count - node->axis_count,
                          .block_at = node->axes[0], .rank = node->args[0]->rank};
    for (int k = 0, next = node->axes[0]; k < node->axis_count; k++) {
        const Node *index = layout.indices[k];
        int span = node_index_span(index);
        if (node->axes[k] != next) // indices that are apart put their block first
            layout.block_at = 0;
        next = node->axes[k] + span;
        layout.indexed |= (((Axes)1 << span) - 1) << node->axes[k];
        layout.rank -= span;
        if (index->rank > layout.block_rank)
            layout.block_rank = index->rank;
    }
    layout.rank += layout.block_rank;
    return layout;
}
