// Import rules for the operators that rearrange elements without computing on them.
#include "backends/compiler/importer.h"
#include "backends/compiler/promote.h"

// A node over the first argument and the list that is the second, with an axis for each item.
static Node *resized(const Call *call, NodeKind kind, Node *x) {
    int rank = call->args[1].count;
    return graph_add_with(call->graph, (Node){kind, x->dtype, rank, NODE_ARGS(x)},
                          call_nodes(call, 1), rank);
}

Node *import_reshape(const Call *call) {
    return resized(call, NODE_RESHAPE, call_node(call, 0));
}

Node *import_expand(const Call *call) {
    return resized(call, NODE_EXPAND, call_node(call, 0));
}

Node *import_repeat(const Call *call) {
    Node *x = call_node(call, 0);
    while (x->rank < call->args[1].count)
        x = graph_unsqueeze(call->graph, x, 0);
    return resized(call, NODE_REPEAT, x);
}

Node *import_clone(const Call *call) {
    Node *x = call_node(call, 0);
    return graph_map(call->graph, FN_CONVERT, x->dtype, x, NULL, NULL);
}

// Counted from the front. `x` has an axis.
static int plain_axis(const Call *call, int k, int omitted, const Node *x) {
    return (call_axis(call, k, omitted) + x->rank) % x->rank;
}

Node *import_flatten(const Call *call) {
    Graph *graph = call->graph;
    Node *x = call_node(call, 0), *sizes[MAX_AXES];
    if (x->rank == 0)
        return graph_flatten(graph, x);
    int first = plain_axis(call, 1, 0, x), last = plain_axis(call, 2, -1, x), rank = 0;
    for (int from = 0, to; from < x->rank; from = to) {
        to = (from == first ? last : from) + 1;
        sizes[rank++] = graph_size_product(graph, x, from, to);
    }
    return graph_add_with(graph, (Node){NODE_RESHAPE, x->dtype, rank, NODE_ARGS(x)}, sizes, rank);
}

static Node *swap_axes(Graph *graph, Node *x, int a, int b) {
    int axes[MAX_AXES];
    for (int axis = 0; axis < x->rank; axis++)
        axes[axis] = axis == a ? b : axis == b ? a : axis;
    return graph_add(graph, (Node){NODE_PERMUTE, x->dtype, x->rank, NODE_ARGS(x), x->rank, axes});
}

Node *import_transpose(const Call *call) {
    Node *x = call_node(call, 0);
    if (x->rank < 2)
        return x;
    return swap_axes(call->graph, x, plain_axis(call, 1, 0, x), plain_axis(call, 2, 0, x));
}

Node *import_t(const Call *call) {
    Node *x = call_node(call, 0);
    return x->rank < 2 ? x : swap_axes(call->graph, x, 0, 1);
}

static Node *over_axes(const Call *call, NodeKind kind) {
    Node *x = call_node(call, 0);
    int axes[MAX_AXES], count = call_axes(call, 1, x, axes);
    return graph_add(call->graph, (Node){kind, x->dtype, x->rank, NODE_ARGS(x), count, axes});
}

Node *import_permute(const Call *call) {
    return over_axes(call, NODE_PERMUTE);
}

Node *import_flip(const Call *call) {
    return over_axes(call, NODE_FLIP);
}

// The only operator whose rank depends on sizes. As many axes go in every run as in the first.
Node *import_squeeze(const Call *call) {
    Graph *graph = call->graph;
    Node *x = call_node(call, 0), *one = graph_int(graph, 1), *ones = graph_int(graph, 0);
    int axes[MAX_AXES], count = call_axes(call, 1, x, axes);
    for (int i = 0; i < count; i++) {
        Node *is_one = graph_arithmetic(graph, FN_EQ, graph_size(graph, x, axes[i]), one);
        ones = graph_arithmetic(graph, FN_ADD, ones, is_one);
    }
    int rank = x->rank - (int)probe_integer(call->probe, ones);
    if (rank == x->rank)
        return x;
    return graph_add(graph, (Node){NODE_SQUEEZE, x->dtype, rank, NODE_ARGS(x), count, axes});
}

Node *import_unsqueeze(const Call *call) {
    return graph_unsqueeze(call->graph, call_node(call, 0), call_axis(call, 1, 0));
}

static Node *roll(Graph *graph, Node *x, Node *shift, int axis) {
    return graph_add(graph,
                     (Node){NODE_ROLL, x->dtype, x->rank, NODE_ARGS(x, shift), NODE_AXIS(axis)});
}

Node *import_roll(const Call *call) {
    Graph *graph = call->graph;
    Node *x = call_node(call, 0), **shifts = call_nodes(call, 1), **axes = call_nodes(call, 2);
    int shift_count = call->args[1].count, axis_count = call->args[2].count;
    if (x->rank == 0 || shift_count == 0)
        return x;
    if (axis_count == 0) {
        Node *rolled = roll(graph, graph_flatten(graph, x), shifts[0], 0);
        return graph_sized_like(graph, NODE_RESHAPE, x->dtype, rolled, x);
    }
    for (int i = 0; i < axis_count && i < shift_count; i++) {
        int64_t axis = probe_integer(call->probe, axes[i]);
        if (-x->rank <= axis && axis < x->rank) // PyTorch lets any axis pass if x is empty
            x = roll(graph, x, shifts[i], (int)axis);
    }
    return x;
}

static Node *pick_runs(Graph *graph, Node *x, int axis, Node *lengths, Node *total) {
    Node *index = graph_add(graph, (Node){NODE_RUNS, DTYPE_INT64, 1, NODE_ARGS(lengths, total)});
    return graph_index(graph, x, &index, &axis, 1);
}

static Node *repeat_evenly(Graph *graph, Node *given, int axis, Node *repeats) {
    Node *x = graph_shrunk_if_empty(graph, given), *size = graph_size(graph, x, axis);
    Node *lengths = graph_add(graph, (Node){NODE_FULL, DTYPE_INT64, 1, NODE_ARGS(repeats, size)});
    Node *runs = pick_runs(graph, x, axis, lengths, graph_arithmetic(graph, FN_MUL, size, repeats));
    if (x == given)
        return runs;
    Node *sizes[MAX_AXES];
    for (int k = 0; k < x->rank; k++)
        sizes[k] = graph_size(graph, given, k);
    sizes[axis] = graph_arithmetic(graph, FN_MUL, sizes[axis], repeats);
    return graph_add_with(graph, (Node){NODE_RESHAPE, x->dtype, x->rank, NODE_ARGS(runs)}, sizes,
                          x->rank);
}

Node *import_repeat_interleave(const Call *call) {
    Graph *graph = call->graph;
    Node *x = call_node(call, 0), *repeats = call_node(call, 1);
    if (!value_given(call->args[2]) || x->rank == 0)
        x = graph_flatten(graph, x);
    int axis = plain_axis(call, 2, 0, x);
    if (node_is_scalar(repeats))
        return repeat_evenly(graph, x, axis, repeats);
    Node *size = graph_size(graph, x, axis);
    repeats = graph_cast(graph, repeats, DTYPE_INT64);
    repeats = graph_add(graph, (Node){NODE_EXPAND, DTYPE_INT64, 1, NODE_ARGS(repeats, size)});
    return pick_runs(graph, x, axis, repeats,
                     graph_item(graph, graph_total(graph, repeats, DTYPE_INT64)));
}

// An operand of lower rank is the empty vector, which counts only towards the dtype.
static Node *join(Graph *graph, Node **parts, int count, int axis) {
    Node cat = {NODE_CAT, DTYPE_BOOL, 1, 0, parts, 1, &axis};
    for (int i = 0; i < count; i++) {
        cat.dtype = promote_pair(cat.dtype, parts[i]->dtype);
        if (parts[i]->rank > cat.rank)
            cat.rank = parts[i]->rank;
    }
    for (int i = 0; i < count; i++)
        if (parts[i]->rank == cat.rank)
            parts[cat.arg_count++] = graph_cast(graph, parts[i], cat.dtype);
    if (axis < -cat.rank || axis >= cat.rank) // any axis passes when all are empty vectors
        axis = 0;
    return graph_add(graph, cat);
}

Node *import_cat(const Call *call) {
    return join(call->graph, call_nodes(call, 0), call->args[0].count, call_axis(call, 1, 0));
}

Node *import_stack(const Call *call) {
    Node **parts = call_nodes(call, 0);
    int count = call->args[0].count, axis = call_axis(call, 1, 0);
    for (int i = 0; i < count; i++)
        parts[i] = graph_unsqueeze(call->graph, parts[i], axis);
    return join(call->graph, parts, count, axis);
}

// F.pad takes its value as a Python float, whatever it was given.
Node *import_pad(const Call *call) {
    Graph *graph = call->graph;
    Node *x = call_node(call, 0), *given = call_node_or(call, 3, 0);
    Node *value = graph_add(graph, (Node){NODE_SCALAR, DTYPE_FLOAT64, SCALAR_RANK, NODE_ARGS(given),
                                          .function = FN_CONVERT, .compute = DTYPE_FLOAT64});
    return graph_add_with(graph, (Node){NODE_PAD, x->dtype, x->rank, NODE_ARGS(x, value)},
                          call_nodes(call, 1), call->args[1].count);
}

Node *import_triangle(const Call *call) {
    Node *x = call_node(call, 0), *diagonal = call_node_or(call, 1, 0);
    return graph_add(call->graph, (Node){NODE_TRIANGLE, x->dtype, x->rank, NODE_ARGS(x, diagonal),
                                         .function = (Function)call->variant});
}
