// Import rules for `x[index]` and for the operators that pick or replace elements by position.
#include "backends/compiler/importer.h"

// An index, taken apart: the view that its integers, slices and Nones give, and the tensors that
// then pick from that view.
typedef struct {
    View *view;
    int axis; // the next one of the view to be addressed
    int count;
    Node *indices[MAX_AXES];
    int axes[MAX_AXES];
} Subscript;

static bool is_mask(const Node *index) {
    return index->dtype == DTYPE_BOOL || index->dtype == DTYPE_UINT8;
}

// PyTorch does not look at the dtype of an index that has no elements.
static Node *as_positions(Graph *graph, Node *index) {
    return dtype_is_integer(index->dtype) ? index : graph_cast(graph, index, DTYPE_INT64);
}

static Node *select_at(Graph *graph, Node *x, int axis, Node *index) {
    return graph_add(
        graph, (Node){NODE_SELECT, x->dtype, x->rank - 1, NODE_ARGS(x, index), NODE_AXIS(axis)});
}

// Start, stop and step, the omitted ones filled in.
static void read_bounds(Graph *graph, const Value written[3], Node *bounds[3]) {
    static const int64_t OMITTED[] = {0, INT64_MAX, 1};
    for (int i = 0; i < 3; i++)
        bounds[i] = value_given(written[i]) ? written[i].scalar : graph_int(graph, OMITTED[i]);
}

static void take_step(Graph *graph, Subscript *subscript, Node *step) {
    subscript->view = view_derive(graph, subscript->view, step);
}

static void take_new_axis(Graph *graph, Subscript *subscript) {
    Node *x = view_read(graph, subscript->view);
    take_step(graph, subscript, graph_unsqueeze(graph, x, subscript->axis));
}

static void take_slice(Graph *graph, Subscript *subscript, const Value written[3]) {
    if (value_given(written[0]) || value_given(written[1]) || value_given(written[2])) {
        Node *bounds[3];
        read_bounds(graph, written, bounds);
        Node *x = view_read(graph, subscript->view);
        take_step(graph, subscript, graph_slice(graph, x, subscript->axis, bounds));
    }
    subscript->axis++;
}

// A mask of rank 0 addresses a new axis of size 1.
static void take_tensor(Graph *graph, Subscript *subscript, Node *index) {
    if (is_mask(index) && index->rank == 0) {
        take_new_axis(graph, subscript);
        index = graph_unsqueeze(graph, index, 0);
    }
    index = is_mask(index) ? graph_mask(graph, index) : as_positions(graph, index);
    subscript->indices[subscript->count] = index;
    subscript->axes[subscript->count++] = subscript->axis;
    subscript->axis += node_index_span(index);
}

static void take_operand(Graph *graph, Subscript *subscript, Node *index) {
    if (index->rank == 0 && !is_mask(index))
        index = graph_item(graph, index);
    if (!node_is_scalar(index)) {
        take_tensor(graph, subscript, index);
        return;
    }
    Node *x = view_read(graph, subscript->view);
    take_step(graph, subscript, select_at(graph, x, subscript->axis, index));
}

static int axes_addressed(Graph *graph, Value index) {
    int count = 0;
    for (int i = 0; i < index.count; i++) {
        const Node *item = value_node(graph, index.items[i]);
        if (item && !node_is_scalar(item) && is_mask(item))
            count += item->rank;
        else
            count += item || index.items[i].type == TYPE_SLICE;
    }
    return count;
}

static Subscript take_apart(Graph *graph, Value tensor, Value index) {
    Subscript subscript = {tensor.object->view};
    int unaddressed = value_node(graph, tensor)->rank - axes_addressed(graph, index);
    for (int i = 0; i < index.count; i++) {
        Value item = index.items[i];
        if (item.type == TYPE_ELLIPSIS) {
            subscript.axis += unaddressed;
        } else if (item.type == TYPE_NONE) {
            take_new_axis(graph, &subscript);
            subscript.axis++;
        } else if (item.type == TYPE_SLICE) {
            take_slice(graph, &subscript, item.items);
        } else {
            take_operand(graph, &subscript, value_node(graph, item));
        }
    }
    return subscript;
}

static Node *pick(Graph *graph, const Subscript *subscript) {
    return graph_index(graph, view_read(graph, subscript->view), subscript->indices,
                       subscript->axes, subscript->count);
}

Value import_getitem(const Call *call) {
    Graph *graph = call->graph;
    Subscript subscript = take_apart(graph, call->args[0], call->args[1]);
    if (subscript.count == 0)
        return value_of_view(graph, subscript.view);
    return value_of_view(graph, view_new(graph, pick(graph, &subscript)));
}

static void put(Graph *graph, const Subscript *subscript, Node *values, bool accumulate) {
    Node *x = view_read(graph, subscript->view);
    view_write(graph, subscript->view,
               subscript->count ? graph_index_put(graph, pick(graph, subscript), values, accumulate)
                                : graph_broadcast(graph, values, x->dtype, x));
}

Value import_setitem(const Call *call) {
    Subscript subscript = take_apart(call->graph, call->args[1], call->args[2]);
    put(call->graph, &subscript, call_node(call, 0), false);
    return call->args[1];
}

Node *import_index_put(const Call *call) {
    Graph *graph = call->graph;
    View *copy = view_new(graph, call_node(call, 0));
    Subscript subscript = {copy};
    Node **indices = call_nodes(call, 1);
    for (int i = 0; i < call->args[1].count; i++)
        take_tensor(graph, &subscript, indices[i]);
    put(graph, &subscript, call_node(call, 2), call_constant(call, 3, false));
    return view_read(graph, copy);
}

// A negative start counts from the end, and the length goes on from there.
Node *import_narrow(const Call *call) {
    Graph *graph = call->graph;
    Node *x = call_node(call, 0), *start = call_node(call, 2);
    int axis = call_axis(call, 1, 0);
    start = graph_from_front(graph, start, graph_size(graph, x, axis));
    Node *stop = graph_arithmetic(graph, FN_ADD, start, call_node(call, 3));
    return graph_slice(graph, x, axis, (Node *[]){start, stop, graph_int(graph, 1)});
}

Node *import_select(const Call *call) {
    Node *x = call_node(call, 0);
    return select_at(call->graph, x, call_axis(call, 1, 0), call_node(call, 2));
}

static Node *scatter_part(const Call *call, NodeKind kind, Node *const *place, int count) {
    Node *x = call_node(call, 0), *source = graph_cast(call->graph, call_node(call, 1), x->dtype);
    int axis = call_axis(call, 2, 0);
    return graph_add_with(call->graph,
                          (Node){kind, x->dtype, x->rank, NODE_ARGS(x, source), NODE_AXIS(axis)},
                          place, count);
}

Node *import_slice_scatter(const Call *call) {
    Node *bounds[3];
    read_bounds(call->graph, &call->args[3], bounds);
    return scatter_part(call, NODE_SLICE_SCATTER, bounds, 3);
}

Node *import_select_scatter(const Call *call) {
    return scatter_part(call, NODE_SELECT_SCATTER, (Node *[]){call_node(call, 3)}, 1);
}

Node *import_index_select(const Call *call) {
    Graph *graph = call->graph;
    Node *x = call_node(call, 0);
    if (x->rank == 0)
        return x;
    int axis = (call_axis(call, 1, 0) + x->rank) % x->rank;
    Node *index = graph_flatten(graph, as_positions(graph, call_node(call, 2)));
    return graph_index(graph, x, &index, &axis, 1);
}

// To gather and scatter, a tensor of rank 0 is a vector. Ranks that differ even so are allowed
// only with an index that has no elements.
static Node *as_array(Graph *graph, Node *x) {
    return x->rank ? x : graph_unsqueeze(graph, x, 0);
}

Node *import_gather(const Call *call) {
    Graph *graph = call->graph;
    Node *written = as_positions(graph, call_node(call, 2));
    Node *x = as_array(graph, call_node(call, 0)), *index = as_array(graph, written);
    if (x->rank != index->rank)
        return graph_broadcast(graph, graph_int(graph, 0), x->dtype, written);
    int axis = call_axis(call, 1, 0);
    Node *result = graph_add(
        graph, (Node){NODE_GATHER, x->dtype, x->rank, NODE_ARGS(x, index), NODE_AXIS(axis)});
    return written->rank ? result : graph_squeeze(graph, result, 0);
}

static Function combination_of(const Call *call) {
    if (call->expr->op != OP_SCATTER_REDUCE)
        return call->variant ? FN_ADD : FN_CONVERT;
    const char *word = call->args[4].word;
    return word_is(word, "sum")    ? FN_ADD
           : word_is(word, "prod") ? FN_MUL
           : word_is(word, "amax") ? FN_MAX
                                   : FN_MIN;
}

Node *import_scatter(const Call *call) {
    Graph *graph = call->graph;
    Node *written = call_node(call, 0), *x = as_array(graph, written), *source = call_node(call, 3);
    Node *index = as_array(graph, as_positions(graph, call_node(call, 2)));
    source = node_is_scalar(source) ? graph_broadcast(graph, source, x->dtype, index)
                                    : as_array(graph, graph_cast(graph, source, x->dtype));
    if (x->rank != index->rank || x->rank != source->rank)
        return written;
    int axis = call_axis(call, 1, 0);
    Node *result = graph_add(graph, (Node){NODE_SCATTER, x->dtype, x->rank,
                                           NODE_ARGS(x, source, index), NODE_AXIS(axis),
                                           combination_of(call), .accumulate = call->variant});
    return written->rank ? result : graph_squeeze(graph, result, 0);
}

// Broadcasts the first two arguments together, and picks from one where the other is set.
// `both` gets a node of the common shape.
static Node *pick_masked(const Call *call, Node **both) {
    Graph *graph = call->graph;
    Node *x = call_node(call, 0), *mask = call_node(call, 1);
    *both = graph_map(graph, FN_LOGICAL_AND, DTYPE_BOOL, x, mask, NULL);
    x = as_array(graph, graph_broadcast(graph, x, x->dtype, *both));
    mask = graph_mask(graph, as_array(graph, graph_broadcast(graph, mask, mask->dtype, *both)));
    return graph_index(graph, x, &mask, (int[]){0}, 1);
}

Node *import_masked_select(const Call *call) {
    Node *both;
    return pick_masked(call, &both);
}

Node *import_masked_scatter(const Call *call) {
    Graph *graph = call->graph;
    Node *both, *picked = pick_masked(call, &both);
    Node *start = graph_int(graph, 0), *count = graph_size(graph, picked, 0);
    Node *source = graph_flatten(graph, call_node(call, 2));
    source = graph_slice(graph, source, 0, (Node *[]){start, count, graph_int(graph, 1)});
    Node *result = graph_index_put(graph, picked, source, false);
    return both->rank ? result : graph_squeeze(graph, result, 0);
}

Node *import_nonzero(const Call *call) {
    Node *mask = graph_mask(call->graph, call_node(call, 0));
    return graph_add(call->graph, (Node){NODE_NONZERO, DTYPE_INT64, 2, NODE_ARGS(mask)});
}
