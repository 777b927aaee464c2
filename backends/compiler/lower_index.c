// Lowering rules for the nodes whose addresses come from tensors.
#include "backends/compiler/lowering.h"

// Sklansky's scan, in place: at each stride, the elements that are read are not among those that
// are written. Returns the buffer of the running sums.
static int scan(Lowering *lowering, const Node *lengths, DType dtype) {
    Terms *terms = lowering->terms;
    Term *count = shapes_count(lowering->shapes, lengths);
    int sums = lowering_allocate(lowering, DTYPE_INT64, count);
    Term *at = kernel_begin(lowering, &count, 1).at[0];
    kernel_add(lowering, LINE_STORE, term_load(terms, sums, DTYPE_INT64, at),
               value_at(lowering, lengths, at, dtype));
    if (term_is(count, 0) || term_is(count, 1))
        return sums;
    at = kernel_begin(lowering, &count, 1).at[0];
    Term *stride = kernel_sweep(lowering, count);
    kernel_if(lowering, term_apply(terms, FN_AND, at, stride));
    Term *first = term_apply(terms, FN_SUB, at, term_apply(terms, FN_REM, at, stride));
    Term *own = term_load(terms, sums, DTYPE_INT64, at);
    Term *before = term_load(terms, sums, DTYPE_INT64, term_with(terms, FN_SUB, first, 1));
    kernel_add(lowering, LINE_STORE, own, term_apply(terms, FN_ADD, own, before));
    return sums;
}

static void lower_runs_by_scan(Lowering *lowering, const Node *lengths, DType dtype) {
    Terms *terms = lowering->terms;
    int ends = scan(lowering, lengths, dtype);
    Term *position = kernel_over_flat(lowering, lengths);
    Term *back = kernel_loop(lowering, value_at(lowering, lengths, position, dtype));
    Term *last = term_with(terms, FN_SUB, term_load(terms, ends, DTYPE_INT64, position), 1);
    kernel_store(lowering, term_apply(terms, FN_SUB, last, back), position);
}

// A mask is a list of runs whose lengths are 0 or 1.
void lower_runs(Lowering *lowering) {
    Terms *terms = lowering->terms;
    const Node *lengths = lowering->node->args[0];
    DType dtype = lowering->node->kind == NODE_MASK ? DTYPE_BOOL : DTYPE_INT64;
    if (lowering->on_grid) {
        lower_runs_by_scan(lowering, lengths, dtype);
        return;
    }
    kernel_begin(lowering, NULL, 0);
    Term *next = kernel_define(lowering, term_int(terms, 0));
    Term *position = kernel_loop(lowering, shapes_count(lowering->shapes, lengths));
    kernel_loop(lowering, value_at(lowering, lengths, position, dtype));
    kernel_store(lowering, next, position);
    kernel_add(lowering, LINE_ASSIGN, next, term_with(terms, FN_ADD, next, 1));
}

void lower_nonzero(Lowering *lowering) {
    Terms *terms = lowering->terms;
    const Node *positions = lowering->node->args[0], *mask = positions->args[0];
    Term **sizes = sizes_of(lowering, mask);
    Term *row = kernel_over(lowering, positions).at[0];
    Term *rest = kernel_define(lowering, element_at(lowering, positions, row));
    for (int axis = mask->rank - 1; axis >= 0; axis--) {
        Term *place = term_with(terms, FN_ADD, term_with(terms, FN_MUL, row, mask->rank), axis);
        kernel_store(lowering, place, axis ? term_apply(terms, FN_REM, rest, sizes[axis]) : rest);
        if (axis)
            kernel_add(lowering, LINE_ASSIGN, rest,
                       term_apply(terms, FN_TRUNC_DIV, rest, sizes[axis]));
    }
}

// Starts a kernel over the picked elements, and returns where in the first argument each lies.
static Term *kernel_over_picked(Lowering *lowering, const Node *picked) {
    Terms *terms = lowering->terms;
    const Node *node = lowering->node, *x = node->args[0];
    IndexLayout layout = node_index_layout(node);
    Point point = kernel_over(lowering, picked), from = point;
    for (int axis = 0, kept = 0; axis < x->rank; axis++) {
        bool indexed = axes_have(layout.indexed, axis);
        int own = kept + (kept < layout.block_at ? 0 : layout.block_rank);
        from.at[axis] = indexed ? NULL : point.at[own];
        kept += !indexed;
    }
    Term *position = term_int(terms, 0);
    for (int axis = 0, k = 0, span = 1; axis < x->rank; axis += span) {
        const Node *index = axes_have(layout.indexed, axis) ? layout.indices[k++] : NULL;
        // A position within a mask's axes serves as a coordinate on all of them together.
        span = index ? node_index_span(index) : 1;
        Term *width = term_product(terms, sizes_of(lowering, x) + axis, span), *at = from.at[axis];
        if (index) {
            Point own =
                point_broadcast(lowering, index, 0, point.at + layout.block_at,
                                sizes_of(lowering, picked) + layout.block_at, layout.block_rank);
            at = element_of(lowering, index, &own);
            at = index->kind == NODE_MASK ? at : index_wrapped(terms, at, width);
        }
        position = term_join(terms, position, width, at);
    }
    return position;
}

void lower_index(Lowering *lowering) {
    Term *from = kernel_over_picked(lowering, lowering->node);
    kernel_store(lowering, lowering->kernel->position,
                 element_at(lowering, lowering->node->args[0], from));
}

// Stores an element of the second argument in the result, or combines it with what is there.
static void put(Lowering *lowering, Term *to, Term *from) {
    const Node *node = lowering->node, *source = node->args[1];
    if (!node->accumulate) {
        kernel_store(lowering, to, element_at(lowering, source, from));
        return;
    }
    to = kernel_define(lowering, to);
    Function function = node->kind == NODE_SCATTER ? node->function : FN_ADD;
    Term *sum = term_apply(lowering->terms, function, value_at(lowering, node, to, node->dtype),
                           value_at(lowering, source, from, node->dtype));
    kernel_add(lowering, LINE_UPDATE, element_at(lowering, node, to),
               numeric_pack(lowering->terms, sum, node->dtype));
}

void lower_index_put(Lowering *lowering) {
    kernel_copy(lowering, lowering->node->args[0]);
    Term *to = kernel_over_picked(lowering, lowering->node->args[1]);
    put(lowering, to, lowering->kernel->position);
}

// Where in the first argument the index, which is the last, sends a point.
static Term *redirect(const Lowering *lowering, Point point) {
    const Node *node = lowering->node;
    point.at[node_axis(node, 0)] =
        element_at(lowering, node->args[node->arg_count - 1], lowering->kernel->position);
    return position_of(lowering, node->args[0], &point);
}

void lower_gather(Lowering *lowering) {
    Term *from = redirect(lowering, kernel_over(lowering, lowering->node));
    kernel_store(lowering, lowering->kernel->position,
                 element_at(lowering, lowering->node->args[0], from));
}

void lower_scatter(Lowering *lowering) {
    const Node *node = lowering->node;
    kernel_copy(lowering, node->args[0]);
    Point point = kernel_over(lowering, node->args[2]);
    put(lowering, redirect(lowering, point), position_of(lowering, node->args[1], &point));
}
