// The step that makes a whole model narrower. Its sizes are multiples of each other, such as a
// width, three times that for a fused projection, and a head's share, so none can shrink alone.
#include <stdlib.h>

#include "generators/reduce/reducer.h"

enum {
    FEW_ELEMENTS = 1 << 12, // in all inputs; the steps for one axis are then quick enough
    SMALLEST_UNIT = 2,      // 1 would broadcast, and hide what a compiler does with the axis
};

// Each multiple of `from` becomes the same multiple of `to`.
typedef struct {
    int64_t from, to;
    double elements; // that the inputs then have
} Scale;

typedef struct {
    int count;
    Scale *all;
} Scales;

static int64_t scaled(const Scale *scale, int64_t size) {
    return size % scale->from == 0 ? size / scale->from * scale->to : size;
}

static bool is_size_literal(const Site *site) {
    return site->expr->kind == EXPR_LITERAL && site->expr->type == TYPE_INT &&
           site_is_position(site);
}

static double elements_after(const Case *subject, const Scale *scale) {
    double elements = 0;
    for (int run = 0; run < subject->run_count; run++) {
        for (int i = 0; i < subject->program.input_count; i++) {
            const Shape *shape = &subject->runs[run].inputs[i].shape;
            double count = 1;
            for (int axis = 0; axis < shape->rank; axis++)
                count *= (double)scaled(scale, shape->dims[axis]);
            elements += count;
        }
    }
    return elements;
}

static void add_scales(Reducer *reducer, Scales *scales, int64_t from) {
    for (int i = 0; i < scales->count; i++)
        if (scales->all[i].from == from)
            return;
    const int64_t units[] = {SMALLEST_UNIT, from / 8, from / 2};
    for (int i = 0; i < COUNT_OF(units) && from > SMALLEST_UNIT; i++) {
        Scale scale = {from, units[i]};
        scale.elements = elements_after(&reducer->best, &scale);
        if (scale.to >= SMALLEST_UNIT)
            ARENA_PUSH(reducer->drafts, scales->all, scales->count, scale);
    }
}

static int compare_scales(const void *one, const void *other) {
    const Scale *a = one, *b = other;
    if (a->elements != b->elements)
        return a->elements < b->elements ? -1 : 1;
    return a->from != b->from ? (a->from < b->from ? -1 : 1) : (a->to > b->to) - (a->to < b->to);
}

// Those that take most away come first.
static Scales list_scales(Reducer *reducer) {
    const Case *best = &reducer->best;
    Scales scales = {0};
    for (int i = 0; i < best->program.input_count; i++)
        for (int axis = 0; axis < best->program.inputs[i].rank; axis++)
            add_scales(reducer, &scales, best->runs[0].inputs[i].shape.dims[axis]);
    for (int i = 0; i < reducer->sites.count; i++)
        if (is_size_literal(&reducer->sites.all[i]))
            add_scales(reducer, &scales, reducer->sites.all[i].expr->integer);
    if (scales.count > 0)
        qsort(scales.all, (size_t)scales.count, sizeof(Scale), compare_scales);
    return scales;
}

static const Expr *map_size(Arena *arena, void *scale, const Site *site, const Expr *mapped) {
    return is_size_literal(site) ? expr_int(arena, scaled(scale, mapped->integer)) : mapped;
}

// Integers may be positions, such as the tokens that an embedding looks up.
static void wrap_positions(Arena *arena, Tensor *tensor, const Scale *scale) {
    if (tensor->dtype != DTYPE_INT64 && tensor->dtype != DTYPE_INT32)
        return;
    *tensor = tensor_copy(arena, tensor);
    for (int64_t at = tensor_count(tensor) - 1; at >= 0; at--)
        tensor_set_int(tensor, at, tensor_int(tensor, at) % scale->to);
}

static Offer offer_scaled(Reducer *reducer, Scale scale, bool wraps_positions) {
    Arena arena = {0};
    Case draft = draft_of(&arena, &reducer->best);
    for (int run = 0; run < draft.run_count; run++) {
        for (int i = 0; i < draft.program.input_count; i++) {
            Tensor *tensor = &draft.runs[run].inputs[i];
            for (int axis = 0; axis < tensor->shape.rank; axis++)
                *tensor =
                    tensor_head(&arena, tensor, axis, scaled(&scale, tensor->shape.dims[axis]));
            if (wraps_positions)
                wrap_positions(&arena, tensor, &scale);
        }
    }
    draft_map(&arena, &draft, 0, map_size, &scale);
    Offer offer = reducer_offer(reducer, &draft);
    arena_free(&arena);
    return offer;
}

bool scale_sizes(Reducer *reducer) {
    double elements = elements_after(&reducer->best, &(Scale){1, 1});
    if (elements <= FEW_ELEMENTS)
        return false;
    Scales scales = list_scales(reducer);
    // A scale that saves little is not worth a question about so large a case.
    for (int i = 0;
         i < scales.count && scales.all[i].elements < 0.9 * elements && !reducer->stopped; i++) {
        Offer offer = offer_scaled(reducer, scales.all[i], false);
        if (offer == OFFER_INVALID)
            offer = offer_scaled(reducer, scales.all[i], true);
        if (offer == OFFER_ACCEPTED)
            return true;
    }
    return false;
}
