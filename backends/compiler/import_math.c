// Import rules for casts, for elementwise operators, and for Python's own arithmetic on scalars.
#include <math.h>

#include "backends/compiler/importer.h"
#include "backends/compiler/promote.h"

static Value cast(const Call *call, DType dtype, bool copy) {
    Node *x = call_node(call, 0);
    if (x->dtype == dtype && !copy) {
        Value same = call->args[0];
        if (call->graph->as_written && same.type == TYPE_TENSOR)
            same.recast = graph_add(call->graph,
                                    (Node){NODE_BITCAST, dtype, x->rank,
                                           NODE_ARGS(view_read(call->graph, same.object->view))});
        return same;
    }
    return value_of_view(call->graph, view_new(call->graph, graph_cast(call->graph, x, dtype)));
}

Value import_to(const Call *call) {
    return cast(call, call->args[1].dtype, call_constant(call, 2, false));
}

Value import_cast(const Call *call) {
    return cast(call, (DType)call->variant, false);
}

Node *import_python_operator(const Call *call) {
    Type type = expr_type_in_run(call->expr, call->args[0].type, call->args[1].type);
    Node *a = call_node(call, 0), *b = call_node(call, 1);
    if (OPS[call->expr->op].group == GROUP_CAST)
        return graph_add(call->graph,
                         (Node){NODE_SCALAR, (DType)call->variant, SCALAR_RANK, NODE_ARGS(a),
                                .function = FN_CONVERT, .compute = (DType)call->variant});
    bool real = type == TYPE_FLOAT || dtype_is_float(a->dtype) || (b && dtype_is_float(b->dtype));
    Node node = {NODE_SCALAR, .rank = SCALAR_RANK, NODE_ARGS(a, b),
                 .function = (Function)call->variant,
                 .compute = real ? DTYPE_FLOAT64 : DTYPE_INT64};
    node.dtype = type == TYPE_BOOL ? DTYPE_BOOL : node.compute;
    node.arg_count = b ? 2 : 1;
    Node *result = graph_add(call->graph, node);
    if (node.function != FN_MOD || !real)
        return result;
    node.function = FN_COPYSIGN; // in Python, even a remainder of zero takes the divisor's sign
    node.args[0] = result;
    return graph_add(call->graph, node);
}

static Node *unary(Graph *graph, Function function, DType compute, Node *x) {
    return graph_map(graph, function, compute, x, NULL, NULL);
}

static Node *binary(Graph *graph, Function function, DType compute, Node *a, Node *b) {
    return graph_map(graph, function, compute, a, b, NULL);
}

// The third argument, where there is one, is `alpha`.
Node *import_binary(const Call *call) {
    Node *a = call_node(call, 0), *b = call_node(call, 1);
    DType compute = promote_operands((Node *[]){a, b}, 2);
    Function function = (Function)call->variant;
    bool reflected = node_is_scalar(a) && call->expr->spelling == SPELL_SYMBOL;
    if (reflected && (function == FN_ADD || function == FN_MUL)) // `2 * x` is x.mul(2)
        return binary(call->graph, function, compute, b, a);
    return graph_map(call->graph, function, compute, a, b, call_node(call, 2));
}

static Node *reciprocal(Graph *graph, Node *x) {
    return binary(graph, FN_DIV, promote_to_float(x->dtype), graph_int(graph, 1), x);
}

Node *import_reciprocal(const Call *call) {
    return reciprocal(call->graph, call_node(call, 0));
}

Node *import_div(const Call *call) {
    Graph *graph = call->graph;
    Node *a = call_node(call, 0), *b = call_node(call, 1);
    DType compute = promote_operands((Node *[]){a, b}, 2);
    if (value_given(call->args[2]))
        return binary(graph, word_is(call->args[2].word, "floor") ? FN_FLOOR_DIV : FN_TRUNC_DIV,
                      compute, a, b);
    compute = promote_to_float(compute);
    if (node_is_scalar(a) && call->expr->spelling == SPELL_SYMBOL) // as Tensor.__rtruediv__ does
        return binary(graph, FN_MUL, compute, reciprocal(graph, b), a);
    return binary(graph, FN_DIV, compute, a, b);
}

Node *import_logical_not(const Call *call) {
    Node *x = call_node(call, 0);
    return binary(call->graph, FN_EQ, x->dtype, x, graph_int(call->graph, 0));
}

Node *import_unary(const Call *call) {
    Node *x = call_node(call, 0);
    if (call->variant == FN_INVERT && x->dtype == DTYPE_BOOL)
        return import_logical_not(call);
    return unary(call->graph, (Function)call->variant, x->dtype, x);
}

Node *import_float_unary(const Call *call) {
    Node *x = call_node(call, 0);
    return unary(call->graph, (Function)call->variant, promote_to_float(x->dtype), x);
}

Node *import_float_binary(const Call *call) {
    Node *a = call_node(call, 0), *b = call_node(call, 1);
    DType compute = promote_to_float(promote_operands((Node *[]){a, b}, 2));
    return binary(call->graph, (Function)call->variant, compute, a, b);
}

Node *import_rounding(const Call *call) {
    Node *x = call_node(call, 0);
    return dtype_is_float(x->dtype) ? import_unary(call) : x;
}

Node *import_round(const Call *call) {
    Graph *graph = call->graph;
    Node *x = call_node(call, 0);
    int64_t decimals = call_constant(call, 1, 0);
    if (decimals == 0 || !dtype_is_float(x->dtype))
        return import_rounding(call);
    DType compute = promote_half(x->dtype);
    Node *scale = graph_float(graph, pow(10, fabs((double)decimals)));
    Node *scaled = binary(graph, decimals > 0 ? FN_MUL : FN_DIV, compute, x, scale);
    Node *whole = unary(graph, FN_ROUND, compute, scaled);
    return graph_cast(graph, binary(graph, decimals > 0 ? FN_DIV : FN_MUL, compute, whole, scale),
                      x->dtype);
}

// Beside a scalar bound, a tensor bound has rank 0, and PyTorch takes it for a scalar too.
static DType clamp_dtype(Node *x, Node *low, Node *high) {
    if (!low || !high || node_is_scalar(low) == node_is_scalar(high))
        return promote_operands((Node *[]){x, low, high}, 3);
    DType widest = promote_pair(low->dtype, high->dtype);
    Node bounds = {.dtype = dtype_is_integer(widest) ? DTYPE_INT64 : widest, .rank = SCALAR_RANK};
    return promote_operands((Node *[]){x, &bounds}, 2);
}

Node *import_clamp(const Call *call) {
    Node *x = call_node(call, 0), *low = call_node(call, 1), *high = call_node(call, 2);
    DType compute = clamp_dtype(x, low, high);
    if (low)
        x = binary(call->graph, FN_MAX, compute, x, low);
    return high ? binary(call->graph, FN_MIN, compute, x, high) : x;
}

Node *import_relu(const Call *call) {
    Node *x = call_node(call, 0);
    return binary(call->graph, FN_MAX, x->dtype, x, graph_int(call->graph, 0));
}

Node *import_isnan(const Call *call) {
    Node *x = call_node(call, 0);
    return binary(call->graph, FN_NE, x->dtype, x, x);
}

Node *import_where(const Call *call) {
    Node *condition = call_node(call, 0), *a = call_node(call, 1), *b = call_node(call, 2);
    return graph_map(call->graph, FN_SELECT, promote_operands((Node *[]){a, b}, 2), condition, a,
                     b);
}

Node *import_masked_fill(const Call *call) {
    Node *x = call_node(call, 0), *mask = call_node(call, 1);
    return graph_map(call->graph, FN_SELECT, x->dtype, mask, call_node(call, 2), x);
}
