#include "generators/generate/indices.h"

#include "generators/generate/calls.h"
#include "generators/generate/integers.h"
#include "generators/generate/operands.h"
#include "generators/generate/sizes.h"

typedef struct {
    const Form *form;
    IndexUse use;
    int axis; // the next to be indexed
    int count;
    const Expr *items[3 * MAX_RANK];
    bool has_tensor;
    Form picked; // what the index tensors so far broadcast to
} Index;

static const Expr *whole_slice(Builder *builder) {
    return expr_slice(builder->arena, NULL, NULL, NULL);
}

const Expr *draw_slice(Builder *builder, Extent size) {
    builder_note(builder, PROFILE_SLICES);
    const Expr *start = NULL, *stop = NULL, *step = NULL;
    if (chance(builder, 20))
        step = chance(builder, 85)
                   ? int_literal(builder, ONE_OF(builder, int, 1, 2, 2, 2, 3, 4))
                   : integer_between(builder, extent_constant(1), extent_affine(size, 1, 1));
    if (step && chance(builder, 35))
        return expr_slice(builder->arena, NULL, NULL, step);
    int bounds = below(builder, 10);
    if (bounds < 7)
        start = integer_slice_bound(builder, size);
    if (bounds >= 4)
        stop = integer_slice_bound(builder, size);
    return expr_slice(builder->arena, start, stop, step);
}

// At the end, beyond it, at the start, or with its bounds crossed.
static const Expr *empty_slice(Builder *builder, Extent size) {
    builder_note(builder, PROFILE_SLICES);
    Arena *arena = builder->arena;
    if (chance(builder, 50))
        return expr_slice(arena,
                          integer_exactly(builder, extent_affine(size, 1, chance(builder, 25))),
                          NULL, NULL);
    int start = below(builder, 3);
    const Expr *stop = int_literal(builder, below(builder, start + 1));
    return expr_slice(arena, start ? int_literal(builder, start) : NULL, stop, NULL);
}

static void add(Index *index, const Expr *item, int axes) {
    index->items[index->count++] = item;
    index->axis += axes;
}

static Extent next_size(const Index *index) {
    return index->form->dims[index->axis];
}

static int axes_left(const Index *index) {
    return index->form->rank - index->axis;
}

static void add_basic(Builder *builder, Index *index) {
    Extent size = next_size(index);
    bool selects = extent_least(size) > 0 && chance(builder, index->has_tensor ? 55 : 25);
    // A write to nothing leaves no empty tensor to swallow the program, so it can be common.
    if (!selects && index->use == INDEX_TO_WRITE && chance(builder, 30))
        add(index, empty_slice(builder, size), 1);
    else
        add(index, selects ? integer_position(builder, size) : draw_slice(builder, size), 1);
}

static void add_mask(Builder *builder, Index *index) {
    int left = axes_left(index);
    int axes = left == 0 || chance(builder, 2) ? 0
               : chance(builder, 45)           ? left
                                               : 1 + below(builder, left);
    Form part = form_part(index->form, index->axis, axes);
    const Operand *mask = operand_mask_or_bytes(builder, FIT_EXACT, &part);
    index->picked = index_probe(builder, mask, list_of_one(builder, mask->expr))->form;
    index->has_tensor = true;
    add(index, mask->expr, axes);
}

static const Operand *first_positions(Builder *builder, const Positions *positions) {
    if (chance(builder, 75))
        return operand_positions(builder, NULL, positions);
    Form form = {0};
    if (extent_least(positions->size) == 0 || chance(builder, 75)) {
        Extent other =
            positions->distinct == REPEATS_ALLOWED ? draw_size(builder, 3) : extent_constant(1);
        form = (Form){1, {positions_length(builder, positions)}};
        form_insert(&form, below(builder, 2), other);
    }
    return operand_positions(builder, &form, positions);
}

// Only the first tensor of a write has to be distinct: it already tells the picks apart.
static void add_positions(Builder *builder, Index *index) {
    Positions positions = {next_size(index), .negative = true, .int32 = true, REPEATS_ALLOWED};
    const Operand *tensor;
    if (index->has_tensor) {
        Form form = draw_form_fitting(builder, FIT_INTO, &index->picked);
        tensor = operand_positions(builder, &form, &positions);
    } else {
        positions.distinct = index->use == INDEX_TO_WRITE ? ALL_DISTINCT : REPEATS_ALLOWED;
        tensor = first_positions(builder, &positions);
        index->picked = tensor->form;
        index->has_tensor = true;
    }
    add(index, tensor->expr, 1);
}

static bool can_mask(const Builder *builder) {
    return builder_allows_dtype(builder, DTYPE_BOOL) && builder->options->profile != PROFILE_STATIC;
}

static bool can_point(const Builder *builder) {
    return builder_allows_dtype(builder, DTYPE_INT64) || builder_allows_dtype(builder, DTYPE_INT32);
}

static bool wants_positions(Builder *builder, const Index *index) {
    return index->use != INDEX_TO_VIEW && axes_left(index) > 0 && can_point(builder) &&
           chance(builder, builder->swarm.positions);
}

static void add_main_item(Builder *builder, Index *index) {
    if (index->use != INDEX_TO_VIEW && can_mask(builder) && chance(builder, builder->swarm.masks))
        add_mask(builder, index);
    else if (wants_positions(builder, index))
        add_positions(builder, index);
    else if (axes_left(index) > 0)
        add_basic(builder, index);
    else
        add(index, chance(builder, 50) ? expr_none(builder->arena) : expr_ellipsis(builder->arena),
            0);
}

static void add_side_item(Builder *builder, Index *index) {
    if (chance(builder, 6))
        add(index, expr_none(builder->arena), 0);
    if (chance(builder, 45))
        add(index, whole_slice(builder), 1);
    else if (index->has_tensor && wants_positions(builder, index))
        add_positions(builder, index);
    else
        add_basic(builder, index);
}

const Expr *draw_index(Builder *builder, const Form *form, IndexUse use) {
    Index index = {form, use};
    int main_axis = chance(builder, 35) ? 0 : draw_axis(builder, form->rank);
    bool from_back = form->rank > 0 && chance(builder, main_axis > 0 ? 22 : 3);
    if (from_back)
        add(&index, expr_ellipsis(builder->arena), main_axis);
    while (index.axis < main_axis)
        add_side_item(builder, &index);
    add_main_item(builder, &index);
    while (axes_left(&index) > 0 && (from_back || chance(builder, 45)))
        add_side_item(builder, &index);
    if (form->rank > 0 && chance(builder, 8))
        add(&index,
            from_back || chance(builder, 70) ? expr_none(builder->arena)
                                             : expr_ellipsis(builder->arena),
            0);
    return expr_list(builder->arena, index.items, index.count);
}

const Expr *draw_index_tensors(Builder *builder, const Form *form, IndexUse use) {
    Index index = {form, use};
    if (can_mask(builder) && (!can_point(builder) || chance(builder, 35)))
        add_mask(builder, &index);
    else
        add_positions(builder, &index);
    while (axes_left(&index) > 0 && can_point(builder) && chance(builder, 40))
        add_positions(builder, &index);
    return expr_list(builder->arena, index.items, index.count);
}

const Operand *index_probe(Builder *builder, const Operand *tensor, const Expr *index) {
    return builder_probe(builder, expr_call(builder->arena, OP_GETITEM, SPELL_SYMBOL, false,
                                            ARGUMENTS(tensor->expr, index)));
}
