// Lowering rules for the nodes that move elements. All but cat ask, for each element of the result,
// where it comes from. Elements move in their stored form, so every bit survives.
#include "backends/compiler/lowering.h"

static Term *source_at(const Lowering *lowering, const Point *point) {
    return element_of(lowering, lowering->node->args[0], point);
}

static Term *source_size(const Lowering *lowering, int axis) {
    return sizes_of(lowering, lowering->node->args[0])[axis];
}

static void produce(Lowering *lowering, Term *element) {
    kernel_store(lowering, lowering->kernel->position, element);
}

static void produce_from(Lowering *lowering, const Point *point) {
    produce(lowering, source_at(lowering, point));
}

// Produces `element` where the condition holds, and elsewhere keeps the first argument's.
static void produce_where(Lowering *lowering, Term *condition, Term *element) {
    Term *kept = element_at(lowering, lowering->node->args[0], lowering->kernel->position);
    produce(lowering, term_select(lowering->terms, condition, element, kept));
}

static Term *is_between(Terms *terms, Term *value, Term *low, Term *below) {
    return term_apply(terms, FN_AND, term_apply(terms, FN_GE, value, low),
                      term_apply(terms, FN_LT, value, below));
}

void lower_permute(Lowering *lowering) {
    const Node *node = lowering->node;
    Point point = kernel_over(lowering, node), from = point;
    for (int axis = 0; axis < node->rank; axis++)
        from.at[node_axis(node, axis)] = point.at[axis];
    produce_from(lowering, &from);
}

void lower_expand(Lowering *lowering) {
    const Node *node = lowering->node;
    Point point = kernel_over(lowering, node);
    Point from =
        point_broadcast(lowering, node->args[0], 0, point.at, sizes_of(lowering, node), node->rank);
    produce_from(lowering, &from);
}

void lower_unexpand(Lowering *lowering) {
    Terms *terms = lowering->terms;
    const Node *node = lowering->node, *expanded = node->args[1];
    Point point = kernel_over(lowering, node), from = point;
    for (int axis = 0, added = expanded->rank - node->rank; axis < expanded->rank; axis++)
        from.at[axis] = axis < added ? term_int(terms, 0) : point.at[axis - added];
    produce_where(lowering, term_with(terms, FN_NE, shapes_count(lowering->shapes, expanded), 0),
                  element_of(lowering, expanded, &from));
}

void lower_slice(Lowering *lowering) {
    Terms *terms = lowering->terms;
    Extent extent = shapes_slice(lowering->shapes, lowering->node);
    Point point = kernel_over(lowering, lowering->node);
    Term **at = &point.at[node_axis(lowering->node, 0)];
    *at = term_apply(terms, FN_ADD, extent.start, term_apply(terms, FN_MUL, *at, extent.step));
    produce_from(lowering, &point);
}

void lower_slice_scatter(Lowering *lowering) {
    Terms *terms = lowering->terms;
    Extent extent = shapes_slice(lowering->shapes, lowering->node);
    Point point = kernel_over(lowering, lowering->node);
    Term **at = &point.at[node_axis(lowering->node, 0)];
    Term *offset = term_apply(terms, FN_SUB, *at, extent.start);
    Term *on_step = term_with(terms, FN_EQ, term_apply(terms, FN_MOD, offset, extent.step), 0);
    Term *inside =
        term_apply(terms, FN_AND, is_between(terms, *at, extent.start, extent.stop), on_step);
    *at = term_apply(terms, FN_TRUNC_DIV, offset, extent.step);
    produce_where(lowering, inside, element_of(lowering, lowering->node->args[1], &point));
}

static Term *selected_index(const Lowering *lowering) {
    return index_wrapped(lowering->terms, scalar_argument(lowering, lowering->node->arg_count - 1),
                         source_size(lowering, node_axis(lowering->node, 0)));
}

void lower_select(Lowering *lowering) {
    int selected = node_axis(lowering->node, 0);
    Point point = kernel_over(lowering, lowering->node);
    for (int axis = lowering->node->rank; axis > selected; axis--)
        point.at[axis] = point.at[axis - 1];
    point.at[selected] = selected_index(lowering);
    produce_from(lowering, &point);
}

void lower_select_scatter(Lowering *lowering) {
    const Node *node = lowering->node;
    int selected = node_axis(node, 0);
    Point point = kernel_over(lowering, node);
    Term *inside = term_apply(lowering->terms, FN_EQ, point.at[selected], selected_index(lowering));
    for (int axis = selected; axis + 1 < node->rank; axis++)
        point.at[axis] = point.at[axis + 1];
    produce_where(lowering, inside, element_of(lowering, node->args[1], &point));
}

void lower_flip(Lowering *lowering) {
    Point point = kernel_over(lowering, lowering->node);
    for (int k = 0; k < lowering->node->axis_count; k++) {
        int axis = node_axis(lowering->node, k);
        Term *last = term_with(lowering->terms, FN_SUB, source_size(lowering, axis), 1);
        point.at[axis] = term_apply(lowering->terms, FN_SUB, last, point.at[axis]);
    }
    produce_from(lowering, &point);
}

void lower_roll(Lowering *lowering) {
    Terms *terms = lowering->terms;
    int axis = node_axis(lowering->node, 0);
    Term *period = term_with(terms, FN_MAX, source_size(lowering, axis), 1);
    Term *shift = term_apply(terms, FN_MOD, scalar_argument(lowering, 1), period);
    Point point = kernel_over(lowering, lowering->node);
    point.at[axis] = index_wrapped(terms, term_apply(terms, FN_SUB, point.at[axis], shift), period);
    produce_from(lowering, &point);
}

void lower_repeat(Lowering *lowering) {
    Point point = kernel_over(lowering, lowering->node);
    for (int axis = 0; axis < lowering->node->rank; axis++)
        point.at[axis] =
            term_apply(lowering->terms, FN_MOD, point.at[axis], source_size(lowering, axis));
    produce_from(lowering, &point);
}

void lower_pad(Lowering *lowering) {
    Terms *terms = lowering->terms;
    const Node *node = lowering->node;
    Point point = kernel_over(lowering, node);
    Term *inside = term_int(terms, 1), *zero = term_int(terms, 0);
    for (int k = 2; k < node->arg_count; k += 2) {
        int axis = node->rank - k / 2;
        point.at[axis] = term_apply(terms, FN_SUB, point.at[axis], scalar_argument(lowering, k));
        inside = term_apply(terms, FN_AND, inside,
                            is_between(terms, point.at[axis], zero, source_size(lowering, axis)));
    }
    Term *padding = numeric_pack(terms, scalar_argument(lowering, 1), node->dtype);
    produce(lowering, term_select(terms, inside, source_at(lowering, &point), padding));
}

void lower_triangle(Lowering *lowering) {
    Terms *terms = lowering->terms;
    const Node *node = lowering->node;
    Point point = kernel_over(lowering, node);
    Term *diagonal = term_apply(terms, FN_SUB, point.at[node->rank - 1], point.at[node->rank - 2]);
    Term *kept = term_apply(terms, node->function, diagonal, scalar_argument(lowering, 1));
    Term *element = source_at(lowering, &point);
    produce(lowering, term_select(terms, kept, element, term_number(terms, element->type, 0)));
}

void lower_cat(Lowering *lowering) {
    const Node *node = lowering->node;
    int axis = node_axis(node, 0);
    Term *offset = term_int(lowering->terms, 0);
    for (int k = 0; k < node->arg_count; k++) {
        const Node *part = node->args[k];
        Point point = kernel_over(lowering, part);
        Term *element = element_of(lowering, part, &point);
        point.at[axis] = term_apply(lowering->terms, FN_ADD, point.at[axis], offset);
        kernel_store(lowering, position_of(lowering, node, &point), element);
        offset = term_apply(lowering->terms, FN_ADD, offset, sizes_of(lowering, part)[axis]);
    }
}
