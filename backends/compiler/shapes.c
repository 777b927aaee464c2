// The shapes pass. Programs are valid, so nothing is checked: where two sizes must agree, either
// stands for both.
#include "backends/compiler/shapes.h"

#include "backends/compiler/numeric.h"

typedef struct {
    const Shapes *shapes;
    Terms *terms;
    const Graph *graph;
    const Node *node;
    Term **in;  // of the first argument
    Term **out; // starts as a copy of `in` where the ranks are equal
} Inference;

static Term *scalar_arg(const Inference *at, int k) {
    return shapes_scalar(at->shapes, at->node->args[k]);
}

static void infer_same(const Inference *at) {
    (void)at;
}

static void infer_literal(const Inference *at) {
    const Node *node = at->node;
    at->out[0] = dtype_is_float(node->dtype) ? term_number(at->terms, node->dtype, node->real)
                                             : term_int(at->terms, node->integer);
}

static void infer_size(const Inference *at) {
    at->out[0] = at->in[node_axis(at->node, 0)];
}

static void infer_item(const Inference *at) {
    at->out[0] = term_item(at->terms, at->node->dtype, (int)at->node->integer);
}

// Python compares an integer with a float exactly. So the integer keeps only its low bits, and the
// rest, which a float64 holds, is taken from the float: exactly, wherever the two are close.
static void take_common_part(Terms *terms, Term **integer, Term **real) {
    enum { LOW_PART = 1 << 11 };
    Term *high =
        term_with(terms, FN_MUL, term_with(terms, FN_TRUNC_DIV, *integer, LOW_PART), LOW_PART);
    *integer = term_apply(terms, FN_SUB, *integer, high);
    *real = term_apply(terms, FN_SUB, *real, term_convert(terms, high, DTYPE_FLOAT64));
}

static void infer_scalar(const Inference *at) {
    const Node *node = at->node;
    Term *a = scalar_arg(at, 0), *b = node->arg_count > 1 ? scalar_arg(at, 1) : NULL;
    if (b && a->type != b->type && function_compares(node->function))
        take_common_part(at->terms, a->type == DTYPE_INT64 ? &a : &b,
                         a->type == DTYPE_INT64 ? &b : &a);
    a = term_convert(at->terms, a, node->compute);
    b = b ? term_convert(at->terms, b, node->compute) : NULL;
    at->out[0] = numeric_apply(at->terms, node->function, a, b);
}

static void infer_input(const Inference *at) {
    const Input *input = &at->graph->subject->program.inputs[at->node->integer];
    const Run *fixed = at->shapes->fixed;
    for (int axis = 0; axis < input->rank; axis++) {
        Dim dim = input->dims[axis];
        if (fixed)
            dim = (Dim){.size = fixed->inputs[at->node->integer].shape.dims[axis]};
        at->out[axis] =
            dim.name ? term_symbol(at->terms, dim.name, 0) : term_int(at->terms, dim.size);
    }
}

static void infer_full(const Inference *at) {
    for (int axis = 0; axis < at->node->rank; axis++)
        at->out[axis] = scalar_arg(at, 1 + axis);
}

// PyTorch counts in integers only for int64 over integers, and otherwise in float64.
static void infer_arange(const Inference *at) {
    Terms *terms = at->terms;
    bool exact = at->node->dtype == DTYPE_INT64;
    for (int k = 0; k < 3; k++)
        exact = exact && scalar_arg(at, k)->type == DTYPE_INT64;
    Term *bounds[3];
    for (int k = 0; k < 3; k++)
        bounds[k] = term_convert(terms, scalar_arg(at, k), exact ? DTYPE_INT64 : DTYPE_FLOAT64);
    Term *span = term_apply(terms, FN_SUB, bounds[1], bounds[0]), *step = bounds[2];
    if (exact) {
        Term *slack = term_apply(terms, FN_SUB, step, numeric_apply(terms, FN_SIGN, step, NULL));
        at->out[0] = term_apply(terms, FN_TRUNC_DIV, term_apply(terms, FN_ADD, span, slack), step);
    } else {
        Term *steps = term_apply(terms, FN_CEIL, term_apply(terms, FN_DIV, span, step), NULL);
        at->out[0] = term_convert(terms, steps, DTYPE_INT64);
    }
}

static void infer_list(const Inference *at) {
    at->out[0] = term_int(at->terms, at->node->arg_count);
}

// Whether `whole` was made by broadcasting `part` with something.
static bool is_broadcast_of(Terms *terms, const Term *whole, const Term *part) {
    return term_applies(whole, FN_SELECT) && (whole->args[1] == part || whole->args[2] == part) &&
           whole->args[0] == term_with(terms, FN_EQ, whole->args[2], 1);
}

static Term *broadcast_pair(Terms *terms, Term *a, Term *b) {
    if (term_is(b, 1) || is_broadcast_of(terms, a, b))
        return a;
    if (term_is_constant(b) || is_broadcast_of(terms, b, a))
        return b;
    return term_select(terms, term_with(terms, FN_EQ, a, 1), b, a);
}

// Broadcasts the operands into `out`, leaving aside their last `spared` axes.
static void broadcast(const Inference *at, Node *const *operands, int count, int spared, Term **out,
                      int rank) {
    for (int axis = 0; axis < rank; axis++) {
        out[axis] = term_int(at->terms, 1);
        for (int k = 0; k < count; k++) {
            int own = axis - rank + operands[k]->rank - spared;
            if (own >= 0)
                out[axis] = broadcast_pair(at->terms, out[axis],
                                           shapes_sizes(at->shapes, operands[k])[own]);
        }
    }
}

static void infer_map(const Inference *at) {
    broadcast(at, at->node->args, at->node->arg_count, 0, at->out, at->node->rank);
}

// Which size is -1, if any, may be known only at run time.
static void infer_reshape(const Inference *at) {
    Terms *terms = at->terms;
    infer_full(at);
    Term *others = term_with(terms, FN_MUL, term_product(terms, at->out, at->node->rank), -1);
    Term *missing = term_apply(terms, FN_TRUNC_DIV, shapes_count(at->shapes, at->node->args[0]),
                               term_with(terms, FN_MAX, others, 1));
    for (int axis = 0; axis < at->node->rank; axis++)
        at->out[axis] =
            term_select(terms, term_with(terms, FN_EQ, at->out[axis], -1), missing, at->out[axis]);
}

Axes shapes_squeezed(const Shapes *shapes, const Node *node) {
    int rank = node->args[0]->rank, dropped = rank - node->rank;
    Term **sizes = shapes_sizes(shapes, node->args[0]);
    Axes candidates = node_axes(node), possible = 0, certain = 0;
    for (int axis = 0; axis < rank; axis++) {
        certain |= (Axes)term_is(sizes[axis], 1) << axis;
        possible |= (Axes)!term_is_constant(sizes[axis]) << axis;
    }
    certain &= candidates;
    possible = certain | (possible & candidates);
    if (__builtin_popcountll(certain) == dropped)
        return certain;
    return __builtin_popcountll(possible) == dropped ? possible : 0;
}

static void infer_squeeze(const Inference *at) {
    Terms *terms = at->terms;
    Axes sure = shapes_squeezed(at->shapes, at->node), candidates = node_axes(at->node);
    Term *place = term_int(terms, 0);
    for (int j = 0; j < at->node->rank; j++)
        at->out[j] = place;
    for (int axis = 0; axis < at->node->args[0]->rank; axis++) {
        Term *size = at->in[axis];
        // An axis that goes is overwritten by the next one, or lies past the end.
        for (int j = 0; j < at->node->rank; j++)
            at->out[j] = term_select(terms, term_with(terms, FN_EQ, place, j), size, at->out[j]);
        bool open = !sure && axes_have(candidates, axis);
        place = open ? term_apply(terms, FN_ADD, place, term_with(terms, FN_NE, size, 1))
                     : term_with(terms, FN_ADD, place, !axes_have(sure, axis));
    }
}

static void infer_unsqueeze(const Inference *at) {
    int added = node_axis(at->node, 0);
    for (int axis = 0; axis < at->node->rank; axis++)
        at->out[axis] = axis == added ? term_int(at->terms, 1) : at->in[axis - (axis > added)];
}

static void infer_permute(const Inference *at) {
    for (int axis = 0; axis < at->node->rank; axis++)
        at->out[axis] = at->in[node_axis(at->node, axis)];
}

static void infer_expand(const Inference *at) {
    int added = at->node->rank - at->node->args[0]->rank;
    infer_full(at);
    for (int axis = added; axis < at->node->rank; axis++) {
        Term *keeps = term_with(at->terms, FN_EQ, at->out[axis], -1);
        at->out[axis] = term_select(at->terms, keeps, at->in[axis - added], at->out[axis]);
    }
}

static Term *clamp_bound(Terms *terms, Term *bound, Term *size) {
    Term *from_end = term_with(terms, FN_MAX, term_apply(terms, FN_ADD, bound, size), 0);
    return term_select(terms, term_with(terms, FN_LT, bound, 0), from_end,
                       term_apply(terms, FN_MIN, bound, size));
}

Extent shapes_slice(const Shapes *shapes, const Node *node) {
    Terms *terms = shapes->terms;
    Node *const *bounds = node->args + node->arg_count - 3;
    Term *size = shapes_sizes(shapes, node->args[0])[node_axis(node, 0)];
    Extent extent = {clamp_bound(terms, shapes_scalar(shapes, bounds[0]), size),
                     clamp_bound(terms, shapes_scalar(shapes, bounds[1]), size),
                     shapes_scalar(shapes, bounds[2])};
    extent.length =
        term_with(terms, FN_MAX, term_apply(terms, FN_SUB, extent.stop, extent.start), 0);
    if (!term_is(extent.step, 1)) { // rounds up, in a way that a huge step cannot overflow
        Term *last = term_with(terms, FN_SUB, extent.length, 1);
        extent.length =
            term_with(terms, FN_ADD, term_apply(terms, FN_FLOOR_DIV, last, extent.step), 1);
    }
    return extent;
}

static void infer_slice(const Inference *at) {
    at->out[node_axis(at->node, 0)] = shapes_slice(at->shapes, at->node).length;
}

static void infer_reduce(const Inference *at) {
    Axes axes = node_axes(at->node);
    for (int axis = 0, next = 0; axis < at->node->args[0]->rank; axis++) {
        if (!axes_have(axes, axis))
            at->out[next++] = at->in[axis];
        else if (at->node->keepdim)
            at->out[next++] = term_int(at->terms, 1);
    }
}

static void infer_repeat(const Inference *at) {
    for (int axis = 0; axis < at->node->rank; axis++)
        at->out[axis] = term_apply(at->terms, FN_MUL, at->in[axis], scalar_arg(at, 1 + axis));
}

static void infer_pad(const Inference *at) {
    for (int k = 2; k < at->node->arg_count; k++) {
        Term **size = &at->out[at->node->rank - k / 2];
        *size = term_apply(at->terms, FN_ADD, *size, scalar_arg(at, k));
    }
}

static void infer_cat(const Inference *at) {
    int axis = node_axis(at->node, 0);
    for (int k = 1; k < at->node->arg_count; k++)
        at->out[axis] = term_apply(at->terms, FN_ADD, at->out[axis],
                                   shapes_sizes(at->shapes, at->node->args[k])[axis]);
}

static void infer_counted(const Inference *at) {
    at->out[0] = scalar_arg(at, 1);
}

static void infer_nonzero(const Inference *at) {
    at->out[0] = at->in[0];
    at->out[1] = term_int(at->terms, node_index_span(at->node->args[0]));
}

static void infer_index(const Inference *at) {
    IndexLayout layout = node_index_layout(at->node);
    broadcast(at, layout.indices, at->node->axis_count, 0, at->out + layout.block_at,
              layout.block_rank);
    for (int axis = 0, kept = 0; axis < at->node->args[0]->rank; axis++) {
        if (axes_have(layout.indexed, axis))
            continue;
        at->out[kept + (kept < layout.block_at ? 0 : layout.block_rank)] = at->in[axis];
        kept++;
    }
}

static void infer_gather(const Inference *at) {
    for (int axis = 0; axis < at->node->rank; axis++)
        at->out[axis] = shapes_sizes(at->shapes, at->node->args[1])[axis];
}

static void infer_matmul(const Inference *at) {
    const Node *a = at->node->args[0], *b = at->node->args[1];
    int rank = at->node->rank;
    broadcast(at, at->node->args, 2, 2, at->out, rank - 2);
    at->out[rank - 2] = at->in[a->rank - 2];
    at->out[rank - 1] = shapes_sizes(at->shapes, b)[b->rank - 1];
}

static void (*const RULES[NODE_KIND_COUNT])(const Inference *) = {
    [NODE_LITERAL] = infer_literal,
    [NODE_SIZE] = infer_size,
    [NODE_ITEM] = infer_item,
    [NODE_SCALAR] = infer_scalar,
    [NODE_INPUT] = infer_input,
    [NODE_FULL] = infer_full,
    [NODE_ARANGE] = infer_arange,
    [NODE_LIST] = infer_list,
    [NODE_MAP] = infer_map,
    [NODE_BITCAST] = infer_same,
    [NODE_RESHAPE] = infer_reshape,
    [NODE_SQUEEZE] = infer_squeeze,
    [NODE_UNSQUEEZE] = infer_unsqueeze,
    [NODE_PERMUTE] = infer_permute,
    [NODE_EXPAND] = infer_expand,
    [NODE_UNEXPAND] = infer_same,
    [NODE_SLICE] = infer_slice,
    [NODE_SELECT] = infer_reduce,
    [NODE_SLICE_SCATTER] = infer_same,
    [NODE_SELECT_SCATTER] = infer_same,
    [NODE_FLIP] = infer_same,
    [NODE_ROLL] = infer_same,
    [NODE_REPEAT] = infer_repeat,
    [NODE_PAD] = infer_pad,
    [NODE_CAT] = infer_cat,
    [NODE_TRIANGLE] = infer_same,
    [NODE_MASK] = infer_counted,
    [NODE_NONZERO] = infer_nonzero,
    [NODE_RUNS] = infer_counted,
    [NODE_INDEX] = infer_index,
    [NODE_INDEX_PUT] = infer_same,
    [NODE_GATHER] = infer_gather,
    [NODE_SCATTER] = infer_same,
    [NODE_REDUCE] = infer_reduce,
    [NODE_MEAN] = infer_reduce,
    [NODE_ARG_REDUCE] = infer_reduce,
    [NODE_CUMSUM] = infer_same,
    [NODE_ARGSORT] = infer_same,
    [NODE_MATMUL] = infer_matmul,
};

static Term **infer(const Shapes *shapes, const Graph *graph, const Node *node) {
    Inference at = {shapes, shapes->terms, graph, node};
    at.out = ARENA_ARRAY(graph->arena, Term *, node->rank > 0 ? node->rank : 1);
    if (node->arg_count) {
        at.in = shapes_sizes(shapes, node->args[0]);
        for (int axis = 0; axis < node->rank && node->rank == node->args[0]->rank; axis++)
            at.out[axis] = at.in[axis];
    }
    RULES[node->kind](&at);
    // Every node exists in every run, so a term that is a size is nowhere negative.
    for (int axis = 0; axis < node->rank; axis++)
        at.out[axis]->nonnegative = true;
    return at.out;
}

void shapes_infer(Shapes *shapes, const Graph *graph) {
    while (shapes->count < graph->node_count) {
        Term **inferred = infer(shapes, graph, graph->nodes[shapes->count]);
        ARENA_PUSH(graph->arena, shapes->by_node, shapes->count, inferred);
    }
}
