// The identities of masks.
#include "backends/compiler/simplify/simplifier.h"

// The mask that `node` negates, or NULL.
static Node *negated(const Rewriting *at, const Node *node) {
    bool negates = node->kind == NODE_MAP && node->function == FN_EQ &&
                   node->args[0]->dtype == DTYPE_BOOL && node->args[0]->rank == node->rank &&
                   node_is_scalar(node->args[1]) && is_everywhere(at, node->args[1], 0);
    return negates ? node->args[0] : NULL;
}

// An operand, as the elementwise `node` would pass it on.
static Node *passed_on(Rewriting *at, Node *operand, Node *node) {
    if (node_is_scalar(operand))
        return sized_like(at, NODE_FULL, node->dtype, operand, node);
    return sized_like(at, NODE_EXPAND, node->dtype, graph_cast(at->graph, operand, node->dtype),
                      node);
}

Node *where_constant(Rewriting *at, Node *node) {
    for (int truth = 0; truth < 2 && node->function == FN_SELECT; truth++)
        if (is_everywhere(at, node->args[0], truth))
            return passed_on(at, node->args[2 - truth], node);
    return NULL;
}

Node *where_same(Rewriting *at, Node *node) {
    return node->function == FN_SELECT && node->args[1] == node->args[2]
               ? passed_on(at, node->args[1], node)
               : NULL;
}

Node *where_not(Rewriting *at, Node *node) {
    Node *mask = node->function == FN_SELECT ? negated(at, node->args[0]) : NULL;
    return mask ? graph_map(at->graph, FN_SELECT, node->compute, mask, node->args[2], node->args[1])
                : NULL;
}

Node *not_not(Rewriting *at, Node *node) {
    const Node *once = negated(at, node);
    return once ? negated(at, once) : NULL;
}

// `m & m`, `m | ~m` and their kin.
Node *mask_with_itself(Rewriting *at, Node *node) {
    Function function = node->function;
    bool both = function == FN_AND || function == FN_LOGICAL_AND;
    bool differ = function == FN_XOR || function == FN_LOGICAL_XOR;
    if (node->compute != DTYPE_BOOL ||
        !(both || differ || function == FN_OR || function == FN_LOGICAL_OR))
        return NULL;
    Node *a = node->args[0], *b = node->args[1];
    if (a == b)
        return passed_on(at, differ ? graph_int(at->graph, 0) : a, node);
    if (negated(at, a) == b || negated(at, b) == a)
        return passed_on(at, graph_int(at->graph, !both), node);
    return NULL;
}

static bool picks_all(const Rewriting *at, const Node *node) {
    const Node *index = node->args[node->arg_count - 1];
    return node->axis_count == 1 && index->kind == NODE_MASK &&
           is_everywhere(at, index->args[0], 1);
}

Node *full_mask_read(Rewriting *at, Node *node) {
    return picks_all(at, node) ? sized_like(at, NODE_RESHAPE, node->dtype, node->args[0], node)
                               : NULL;
}

Node *full_mask_write(Rewriting *at, Node *node) {
    return picks_all(at, node) && !node->accumulate
               ? sized_like(at, NODE_RESHAPE, node->dtype, node->args[1], node)
               : NULL;
}
