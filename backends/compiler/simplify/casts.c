// Rules for chains of casts.
#include "backends/compiler/simplify/simplifier.h"

static bool is_cast(const Node *node) {
    return node->kind == NODE_MAP && node->function == FN_CONVERT;
}

// Whether `wide` holds every value of `narrow`.
static bool widens(DType narrow, DType wide) {
    const DTypeInfo *from = &DTYPES[narrow], *to = &DTYPES[wide];
    if (dtype_is_float(narrow))
        return to->precision >= from->precision && to->largest >= from->largest;
    if (dtype_is_float(wide))
        return from->max <= (int64_t)1 << to->precision;
    return to->min <= from->min && from->max <= to->max;
}

// A copy: nothing in the graph is ever overwritten.
Node *same_cast(Rewriting *at, Node *node) {
    (void)at;
    return is_cast(node) && node->args[0]->dtype == node->dtype ? node->args[0] : NULL;
}

Node *cast_of_cast(Rewriting *at, Node *node) {
    const Node *inner = node->args[0];
    if (!is_cast(node) || !is_cast(inner) || !widens(inner->args[0]->dtype, inner->dtype))
        return NULL;
    return graph_cast(at->graph, inner->args[0], node->dtype);
}

Node *bitcast_of_bitcast(Rewriting *at, Node *node) {
    const Node *inner = node->args[0];
    return inner->kind == NODE_BITCAST ? graph_bitcast(at->graph, inner->args[0], node->dtype)
                                       : NULL;
}
