#include "backends/compiler/reinterpret.h"

static DType integer_of_width(DType dtype) {
    static const DType INTEGERS[] = {
        [1] = DTYPE_UINT8, [2] = DTYPE_INT16, [4] = DTYPE_INT32, [8] = DTYPE_INT64};
    return INTEGERS[dtype_size(dtype)];
}

static int bits_of(DType dtype) {
    return 8 * (int)dtype_size(dtype);
}

static Node *split(Graph *graph, Node *x, DType narrow) {
    Node *parts[sizeof(int64_t)], *sizes[MAX_AXES];
    int count = bits_of(x->dtype) / bits_of(narrow), last = x->rank - 1;
    Node *column = graph_unsqueeze(graph, x, x->rank);
    for (int k = 0; k < count; k++) {
        Node *shift = graph_int(graph, (int64_t)k * bits_of(narrow));
        Node *part = k ? graph_map(graph, FN_SHIFT_RIGHT, x->dtype, column, shift, NULL) : column;
        parts[k] = graph_cast(graph, part, narrow);
    }
    Node *joined =
        graph_add(graph, (Node){NODE_CAT, narrow, x->rank + 1, count, parts, NODE_AXIS(x->rank)});
    for (int axis = 0; axis < x->rank; axis++)
        sizes[axis] = graph_size(graph, x, axis);
    sizes[last] = graph_arithmetic(graph, FN_MUL, sizes[last], graph_int(graph, count));
    return graph_add_with(graph, (Node){NODE_RESHAPE, narrow, x->rank, NODE_ARGS(joined)}, sizes,
                          x->rank);
}

static Node *merged(Graph *graph, Node *x, DType wide) {
    int bits = bits_of(x->dtype), count = bits_of(wide) / bits;
    Node *mask = graph_int(graph, (INT64_C(1) << bits) - 1), *step = graph_int(graph, count);
    Node *parts = graph_map(graph, FN_AND, wide, graph_cast(graph, x, wide), mask, NULL);
    Node *end = graph_int(graph, INT64_MAX), *whole = NULL;
    for (int k = 0; k < count; k++) {
        Node *part = graph_slice(graph, parts, -1, (Node *[]){graph_int(graph, k), end, step});
        if (k)
            part = graph_map(graph, FN_SHIFT_LEFT, wide, part, graph_int(graph, (int64_t)k * bits),
                             NULL);
        whole = k ? graph_map(graph, FN_OR, wide, whole, part, NULL) : part;
    }
    return whole;
}

Node *graph_reinterpret(Graph *graph, Node *x, DType dtype) {
    if (bits_of(dtype) != bits_of(x->dtype)) {
        x = graph_bitcast(graph, x, integer_of_width(x->dtype));
        x = (bits_of(dtype) < bits_of(x->dtype) ? split : merged)(graph, x,
                                                                  integer_of_width(dtype));
    }
    return graph_bitcast(graph, x, dtype);
}
