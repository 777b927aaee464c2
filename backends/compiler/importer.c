// Values and the arguments of calls, for the rules of the import pass.
#include "backends/compiler/importer.h"

void import_refuse(Graph *graph, const char *reason) {
    graph->unsupported = reason;
    longjmp(*graph->escape, 1);
}

Value value_of_view(Graph *graph, View *view) {
    Object *object = ARENA_NEW(graph->arena, Object);
    object->view = view;
    return (Value){TYPE_TENSOR, .object = object};
}

Value value_of_scalar(Node *scalar) {
    if (scalar->dtype == DTYPE_BOOL)
        return (Value){TYPE_BOOL, .scalar = scalar};
    return (Value){dtype_is_float(scalar->dtype) ? TYPE_FLOAT : TYPE_INT, .scalar = scalar};
}

Node *value_node(Graph *graph, Value value) {
    if (value.type != TYPE_TENSOR)
        return type_is_scalar(value.type) ? value.scalar : NULL;
    Node *x = view_read(graph, value.object->view);
    return value.recast && value.recast->args[0] == x ? value.recast : x; // unless written since
}

Node *call_node(const Call *call, int k) {
    return value_node(call->graph, call->args[k]);
}

Node *call_node_or(const Call *call, int k, int64_t omitted) {
    return value_given(call->args[k]) ? call_node(call, k) : graph_int(call->graph, omitted);
}

Node **call_nodes(const Call *call, int k) {
    Value list = call->args[k];
    Node **nodes = ARENA_ARRAY(call->graph->arena, Node *, list.count);
    for (int i = 0; i < list.count; i++)
        nodes[i] = value_node(call->graph, list.items[i]);
    return nodes;
}

int64_t call_constant(const Call *call, int k, int64_t omitted) {
    return value_given(call->args[k]) ? probe_integer(call->probe, call->args[k].scalar) : omitted;
}

int call_axis(const Call *call, int k, int omitted) {
    return (int)call_constant(call, k, omitted);
}

DType call_dtype(const Call *call, int k, DType omitted) {
    return value_given(call->args[k]) ? call->args[k].dtype : omitted;
}

int call_axes(const Call *call, int k, const Node *x, int *axes) {
    Value given = call->args[k];
    if (!value_given(given) || x->rank == 0) {
        for (int axis = 0; axis < x->rank; axis++)
            axes[axis] = axis;
        return x->rank;
    }
    const Value *items = given.type == TYPE_LIST ? given.items : &given;
    int count = given.type == TYPE_LIST ? given.count : 1;
    if (count > x->rank)
        bug("%d axes of a tensor of rank %d", count, x->rank);
    for (int i = 0; i < count; i++)
        axes[i] = (int)probe_integer(call->probe, items[i].scalar);
    return count;
}
