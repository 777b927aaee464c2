// Rules for tensors that have no elements in any run.
#include "backends/compiler/simplify/simplifier.h"

static bool is_empty(const Rewriting *at, const Node *tensor) {
    for (int axis = 0; axis < tensor->rank; axis++)
        if (term_is(rewrite_sizes(at, tensor)[axis], 0))
            return true;
    return false;
}

static Node *filled(Rewriting *at, Node *like, int value) {
    return sized_like(at, NODE_FULL, like->dtype, graph_int(at->graph, value), like);
}

Node *empty_result(Rewriting *at, Node *node) {
    return is_empty(at, node) ? filled(at, node, 0) : NULL;
}

// The extremes have no identity, and are valid only where the result is empty too.
Node *empty_reduction(Rewriting *at, Node *node) {
    if (!is_empty(at, node->args[0]))
        return NULL;
    return filled(at, node, node->function == FN_MUL || node->function == FN_AND);
}

// A scatter writes as many elements as its index has, and the others as many as their source.
Node *empty_write(Rewriting *at, Node *node) {
    return is_empty(at, node->args[node->kind == NODE_SCATTER ? 2 : 1]) ? node->args[0] : NULL;
}

Node *empty_part(Rewriting *at, Node *node) {
    Node cat = *node;
    cat.args = NULL;
    cat.arg_count = 0;
    for (int k = 0; k < node->arg_count; k++)
        if (!term_is(rewrite_sizes(at, node->args[k])[node_axis(node, 0)], 0))
            ARENA_PUSH(at->graph->arena, cat.args, cat.arg_count, node->args[k]);
    if (cat.arg_count == 1)
        return cat.args[0];
    return 0 < cat.arg_count && cat.arg_count < node->arg_count ? graph_add(at->graph, cat) : NULL;
}
