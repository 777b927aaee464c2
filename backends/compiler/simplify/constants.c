// Rules that compute ahead of time, by the folding of terms. A splat is a NODE_FULL.
#include "backends/compiler/elementwise.h"
#include "backends/compiler/numeric.h"
#include "backends/compiler/simplify/simplifier.h"

enum { LARGEST_FOLDED = 16 };

static Node *literal_for(Graph *graph, const Term *constant) {
    return constant->type == DTYPE_INT64 ? graph_int(graph, constant->integer)
                                         : graph_float(graph, constant->real);
}

Node *sized_like(Rewriting *at, NodeKind kind, DType dtype, Node *x, Node *like) {
    Node *sizes[MAX_AXES];
    for (int axis = 0; axis < like->rank; axis++) {
        const Term *size = rewrite_sizes(at, like)[axis];
        sizes[axis] = term_is_constant(size) ? literal_for(at->graph, size)
                                             : graph_size(at->graph, like, axis);
    }
    return graph_add_with(at->graph, (Node){kind, dtype, like->rank, NODE_ARGS(x)}, sizes,
                          like->rank);
}

bool same_sizes(const Rewriting *at, const Node *a, const Node *b) {
    bool same = a->rank == b->rank;
    for (int axis = 0; axis < a->rank && same; axis++)
        same = rewrite_sizes(at, a)[axis] == rewrite_sizes(at, b)[axis];
    return same;
}

static Term *stored_scalar(const Rewriting *at, const Node *scalar, DType dtype) {
    return numeric_cast(at->shapes->terms, rewrite_scalar(at, scalar), scalar->dtype, dtype);
}

static Term *element_of_constant(const Rewriting *at, const Node *input, int64_t position) {
    const Case *subject = at->graph->subject;
    if (!subject->program.inputs[input->integer].constant)
        return NULL;
    const Tensor *tensor = &subject->runs[0].inputs[input->integer];
    Terms *terms = at->shapes->terms;
    return dtype_is_float(input->dtype)
               ? term_number(terms, term_type_for(input->dtype), tensor_float(tensor, position))
               : term_int(terms, tensor_int(tensor, position));
}

static bool is_splat(const Node *node) {
    return node_is_scalar(node) || node->kind == NODE_FULL;
}

// The value of an element that exists, if it is a constant; else NULL.
static Term *known_element(const Rewriting *at, const Node *node, int64_t position) {
    if (node->kind == NODE_RESHAPE)
        node = node->args[0];
    Term *value = NULL;
    if (node_is_scalar(node))
        value = rewrite_scalar(at, node);
    else if (node->kind == NODE_FULL)
        value = stored_scalar(at, node->args[0], node->dtype);
    else if (node->kind == NODE_LIST && // an integer would have to be rounded twice
             (!dtype_is_float(node->dtype) || dtype_is_float(node->args[position]->dtype)))
        value = stored_scalar(at, node->args[position], node->dtype);
    else if (node->kind == NODE_INPUT)
        value = element_of_constant(at, node, position);
    return value && term_is_constant(value) ? value : NULL;
}

bool is_everywhere(const Rewriting *at, const Node *node, int64_t value) {
    const Term *element = is_splat(node) ? known_element(at, node, 0) : NULL;
    return element && term_is(element, value);
}

Node *fold_scalar(Rewriting *at, Node *node) {
    const Term *value = rewrite_scalar(at, node);
    if (!term_is_constant(value))
        return NULL;
    Node *literal = literal_for(at->graph, value);
    literal->dtype = node->dtype;
    return literal;
}

Node *fold_item(Rewriting *at, Node *node) {
    const Term *value = known_element(at, node->args[0], 0);
    return value ? literal_for(at->graph, value) : NULL;
}

static Term *folded_element(const Rewriting *at, const Node *map, int64_t position) {
    Term *operands[3] = {0};
    for (int k = 0; k < map->arg_count; k++) {
        Term *element = known_element(at, map->args[k], position);
        if (!element)
            return NULL;
        operands[k] = numeric_cast(at->shapes->terms, element, map->args[k]->dtype,
                                   elementwise_operand_dtype(map, k));
    }
    Term *value = elementwise_value(at->shapes, map, operands);
    return term_is_constant(value) ? value : NULL;
}

static Node *fold_to_list(Rewriting *at, Node *map, int count) {
    const Term *values[LARGEST_FOLDED];
    for (int i = 0; i < count; i++)
        if (!(values[i] = folded_element(at, map, i)))
            return NULL;
    Node *items[LARGEST_FOLDED];
    for (int i = 0; i < count; i++)
        items[i] = literal_for(at->graph, values[i]);
    Node *list = graph_add_with(at->graph, (Node){NODE_LIST, map->dtype, 1}, items, count);
    return map->rank == 1 ? list : sized_like(at, NODE_RESHAPE, map->dtype, list, map);
}

Node *fold_map(Rewriting *at, Node *node) {
    const Term *count = rewrite_count(at, node);
    bool splats = true;
    for (int k = 0; k < node->arg_count; k++) {
        if (is_splat(node->args[k]))
            continue;
        splats = false;
        if (rewrite_count(at, node->args[k]) != count)
            return NULL;
    }
    if (!splats)
        return term_is_constant(count) && count->integer <= LARGEST_FOLDED
                   ? fold_to_list(at, node, (int)count->integer)
                   : NULL;
    const Term *value = folded_element(at, node, 0);
    return value ? sized_like(at, NODE_FULL, node->dtype, literal_for(at->graph, value), node)
                 : NULL;
}

Node *fold_moved_splat(Rewriting *at, Node *node) {
    const Node *x = node->args[0];
    return x->kind == NODE_FULL ? sized_like(at, NODE_FULL, node->dtype, x->args[0], node) : NULL;
}

// How many elements of a splat are set: the size of a constant mask's selection.
Node *fold_splat_count(Rewriting *at, Node *node) {
    Node *x = node->args[0];
    bool none = is_everywhere(at, x, 0);
    if (node->function != FN_ADD || node->dtype != DTYPE_INT64 || node->axis_count != x->rank ||
        !(none || is_everywhere(at, x, 1)))
        return NULL;
    const Term *count = rewrite_count(at, x);
    Node *total = none                      ? graph_int(at->graph, 0)
                  : term_is_constant(count) ? literal_for(at->graph, count)
                                            : graph_size_product(at->graph, x, 0, x->rank);
    return sized_like(at, NODE_FULL, node->dtype, total, node);
}

// Of integers only: a float's zero has a sign.
Node *drop_neutral(Rewriting *at, Node *node) {
    Function function = node->function;
    Node *x = node->args[0];
    bool adds = function == FN_ADD || function == FN_SUB || function == FN_OR || function == FN_XOR;
    bool scales = function == FN_MUL || function == FN_FLOOR_DIV || function == FN_TRUNC_DIV ||
                  function == FN_POW;
    bool neutral = (adds || scales) && !dtype_is_float(node->dtype) && x->dtype == node->dtype &&
                   is_everywhere(at, node->args[1], scales) && same_sizes(at, x, node);
    return neutral ? x : NULL;
}
