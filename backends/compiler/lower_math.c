// Lowering rules for the nodes that compute: new tensors, elementwise maps and reductions.
// Half floats are computed in float32, and integers in int64; storing narrows them.
#include <math.h>

#include "backends/compiler/elementwise.h"
#include "backends/compiler/lowering.h"

// Each run-time scalar is a parameter of its kernel, and devices limit those.
enum { LIST_ITEMS_A_KERNEL = 32 };

void lower_full(Lowering *lowering) {
    Term *position = kernel_over_flat(lowering, lowering->node);
    kernel_store_value(lowering, position, scalar_argument(lowering, 0));
}

void lower_arange(Lowering *lowering) {
    Terms *terms = lowering->terms;
    DType type = term_type_for(lowering->node->dtype);
    if (lowering->node->dtype == DTYPE_FLOAT32)
        type = DTYPE_FLOAT64;
    Term *position = kernel_over_flat(lowering, lowering->node);
    Term *start = term_convert(terms, scalar_argument(lowering, 0), type);
    Term *step = term_convert(terms, scalar_argument(lowering, 2), type);
    Term *offset = term_apply(terms, FN_MUL, step, term_convert(terms, position, type));
    kernel_store_value(lowering, position, term_apply(terms, FN_ADD, start, offset));
}

// torch.tensor takes a number to a float dtype by way of a Python float.
void lower_list(Lowering *lowering) {
    for (int k = 0; k < lowering->node->arg_count; k++) {
        if (k % LIST_ITEMS_A_KERNEL == 0)
            kernel_begin(lowering, NULL, 0);
        Term *value = scalar_argument(lowering, k);
        if (dtype_is_float(lowering->node->dtype))
            value = term_convert(lowering->terms, value, DTYPE_FLOAT64);
        kernel_store_value(lowering, term_int(lowering->terms, k), value);
    }
}

static bool is_single(const Lowering *lowering, const Node *operand) {
    return node_is_scalar(operand) || term_is(shapes_count(lowering->shapes, operand), 1);
}

// Whether the operands can be walked by position, with no coordinates.
static bool is_flat(const Lowering *lowering, const Node *map) {
    Term *count = shapes_count(lowering->shapes, map);
    for (int k = 0; k < map->arg_count; k++)
        if (!is_single(lowering, map->args[k]) &&
            shapes_count(lowering->shapes, map->args[k]) != count)
            return false;
    return true;
}

// `point` is NULL in a flat kernel.
static Term *map_operand(const Lowering *lowering, int k, const Point *point) {
    const Node *map = lowering->node, *operand = map->args[k];
    DType dtype = elementwise_operand_dtype(map, k);
    if (node_is_scalar(operand))
        return numeric_cast(lowering->terms, scalar_argument(lowering, k), operand->dtype, dtype);
    if (is_single(lowering, operand))
        return value_at(lowering, operand, term_int(lowering->terms, 0), dtype);
    if (!point)
        return value_at(lowering, operand, lowering->kernel->position, dtype);
    Point own =
        point_broadcast(lowering, operand, 0, point->at, sizes_of(lowering, map), map->rank);
    return value_at(lowering, operand, position_of(lowering, operand, &own), dtype);
}

void lower_map(Lowering *lowering) {
    const Node *map = lowering->node;
    bool flat = is_flat(lowering, map);
    Point point = {0};
    if (flat)
        kernel_over_flat(lowering, map);
    else
        point = kernel_over(lowering, map);
    Term *operands[3] = {0};
    for (int k = 0; k < map->arg_count; k++)
        operands[k] = map_operand(lowering, k, flat ? NULL : &point);
    kernel_store_value(lowering, lowering->kernel->position,
                       elementwise_value(lowering->shapes, map, operands));
}

static Term *identity(Terms *terms, Function function, DType type) {
    if (function != FN_MIN && function != FN_MAX)
        return term_number(terms, type, function == FN_MUL || function == FN_AND);
    if (type == DTYPE_INT64)
        return term_int(terms, function == FN_MIN ? INT64_MAX : INT64_MIN);
    return term_number(terms, type, function == FN_MIN ? INFINITY : -INFINITY);
}

static Term *reduced_count(const Lowering *lowering) {
    const Node *node = lowering->node;
    Term *count = term_int(lowering->terms, 1);
    for (int k = 0; k < node->axis_count; k++)
        count = term_apply(lowering->terms, FN_MUL, count,
                           sizes_of(lowering, node->args[0])[node_axis(node, k)]);
    return count;
}

// Opens the loops over the elements that are reduced to `point`, and returns the present one.
// `*index` is that of the innermost loop, which is the only one if one axis is reduced, or all.
static Term *enter_reduction(Lowering *lowering, const Point *point, Term **index) {
    Terms *terms = lowering->terms;
    const Node *node = lowering->node, *x = node->args[0];
    if (node->axis_count == x->rank) {
        *index = kernel_loop(lowering, shapes_count(lowering->shapes, x));
        return value_at(lowering, x, *index, node->compute);
    }
    Axes axes = node_axes(node);
    // An outer loop may be long even though an inner one is empty.
    Term *any = node->axis_count > 1 ? term_with(terms, FN_NE, reduced_count(lowering), 0)
                                     : term_int(terms, 1);
    Point from = *point;
    for (int axis = 0, own = 0; axis < x->rank; axis++) {
        bool reduced = axes_have(axes, axis);
        if (reduced)
            *index =
                kernel_loop(lowering, term_apply(terms, FN_MUL, sizes_of(lowering, x)[axis], any));
        from.at[axis] = reduced ? *index : point->at[own];
        own += !reduced || node->keepdim;
    }
    return value_at(lowering, x, position_of(lowering, x, &from), node->compute);
}

static Term *define_total(Lowering *lowering, Function function, DType dtype) {
    return kernel_define(lowering, identity(lowering->terms, function, term_type_for(dtype)));
}

static void combine(Lowering *lowering, Function function, Term *total, Term *value) {
    kernel_add(lowering, LINE_ASSIGN, total, term_apply(lowering->terms, function, total, value));
}

// A thread for each addend. Integers add up alike in any order.
static void lower_shared_total(Lowering *lowering) {
    const Node *node = lowering->node;
    Term *zero = term_int(lowering->terms, 0), *total = element_at(lowering, node, zero);
    kernel_begin(lowering, NULL, 0);
    kernel_store(lowering, zero, zero);
    Term *position = kernel_over_flat(lowering, node->args[0]);
    Term *addend =
        kernel_define(lowering, value_at(lowering, node->args[0], position, node->compute));
    kernel_if(lowering, addend);
    kernel_add(lowering, LINE_UPDATE, total, term_apply(lowering->terms, FN_ADD, total, addend));
}

void lower_reduce(Lowering *lowering) {
    Terms *terms = lowering->terms;
    const Node *node = lowering->node;
    if (lowering->on_grid && node->function == FN_ADD && node->dtype == DTYPE_INT64 &&
        node->axis_count == node->args[0]->rank) {
        lower_shared_total(lowering);
        return;
    }
    Point point = kernel_over(lowering, node);
    Term *total = define_total(lowering, node->function, node->compute), *index;
    combine(lowering, node->function, total, enter_reduction(lowering, &point, &index));
    lowering->block = &lowering->kernel->body;
    if (node->kind == NODE_MEAN)
        total = term_apply(terms, FN_DIV, total,
                           term_convert(terms, reduced_count(lowering), total->type));
    kernel_store_value(lowering, lowering->kernel->position, total);
}

// The first of equals wins, and the first NaN beats everything.
void lower_arg_reduce(Lowering *lowering) {
    Terms *terms = lowering->terms;
    const Node *node = lowering->node;
    Point point = kernel_over(lowering, node);
    Term *best = define_total(lowering, node->function == FN_GT ? FN_MAX : FN_MIN, node->compute);
    Term *winner = kernel_define(lowering, term_int(terms, 0)), *index = winner;
    Term *value = kernel_define(lowering, enter_reduction(lowering, &point, &index));
    Term *first_nan = term_apply(terms, FN_AND, term_apply(terms, FN_NE, value, value),
                                 term_apply(terms, FN_EQ, best, best));
    Term *wins = kernel_define(
        lowering,
        term_apply(terms, FN_OR, term_apply(terms, node->function, value, best), first_nan));
    kernel_add(lowering, LINE_ASSIGN, best, term_select(terms, wins, value, best));
    kernel_add(lowering, LINE_ASSIGN, winner, term_select(terms, wins, index, winner));
    lowering->block = &lowering->kernel->body;
    kernel_store(lowering, lowering->kernel->position, winner);
}

// A point for each row along the axis.
void lower_cumsum(Lowering *lowering) {
    const Node *node = lowering->node;
    int along = node_axis(node, 0);
    Term **sizes = sizes_of(lowering, node), *rows[MAX_AXES];
    for (int axis = 0; axis < node->rank; axis++)
        rows[axis] =
            axis == along ? term_with(lowering->terms, FN_MIN, sizes[axis], 1) : sizes[axis];
    Point point = kernel_begin(lowering, rows, node->rank);
    Term *total = define_total(lowering, node->function, node->compute);
    point.at[along] = kernel_loop(lowering, sizes[along]);
    Term *position = kernel_define(lowering, position_of(lowering, node, &point));
    combine(lowering, node->function, total,
            value_at(lowering, node->args[0], position, node->compute));
    kernel_store_value(lowering, position, total);
}

static Term *matmul_factor(const Lowering *lowering, int k, const Point *point, Term *row,
                           Term *column) {
    const Node *node = lowering->node, *factor = node->args[k];
    Point own =
        point_broadcast(lowering, factor, 2, point->at, sizes_of(lowering, node), node->rank - 2);
    own.at[factor->rank - 2] = row;
    own.at[factor->rank - 1] = column;
    return value_at(lowering, factor, position_of(lowering, factor, &own), node->dtype);
}

void lower_matmul(Lowering *lowering) {
    const Node *node = lowering->node, *a = node->args[0];
    Point point = kernel_over(lowering, node);
    Term *total = define_total(lowering, FN_ADD, node->dtype);
    Term *inner = kernel_loop(lowering, sizes_of(lowering, a)[a->rank - 1]);
    Term *left = matmul_factor(lowering, 0, &point, point.at[node->rank - 2], inner);
    Term *right = matmul_factor(lowering, 1, &point, inner, point.at[node->rank - 1]);
    combine(lowering, FN_ADD, total, term_apply(lowering->terms, FN_MUL, left, right));
    lowering->block = &lowering->kernel->body;
    kernel_store_value(lowering, lowering->kernel->position, total);
}
