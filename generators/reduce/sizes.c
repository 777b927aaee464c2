// Steps that change the length of an axis. Axes that are equal in every run change together, since
// the program most likely needs them equal.
#include <string.h>

#include "generators/reduce/reducer.h"

static bool same_name(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

// With `name` NULL, makes every size static.
static bool try_static(Reducer *reducer, const char *name) {
    Case draft = reducer_draft(reducer);
    for (int i = 0; i < draft.program.input_count; i++)
        for (int axis = 0; axis < draft.program.inputs[i].rank; axis++)
            if (!name || same_name(draft.program.inputs[i].dims[axis].name, name))
                draft.program.inputs[i].dims[axis].name = NULL;
    return reducer_try(reducer, draft); // invalid where the runs differ
}

bool make_static(Reducer *reducer, int input) {
    const Input *declared = &reducer->best.program.inputs[input];
    for (int axis = 0; axis < declared->rank; axis++) {
        if (!declared->dims[axis].name)
            continue;
        Case alone = reducer_draft(reducer);
        alone.program.inputs[input].dims[axis].name = NULL;
        if (try_static(reducer, NULL) || try_static(reducer, declared->dims[axis].name) ||
            reducer_try(reducer, alone))
            return true;
    }
    return false;
}

typedef struct {
    int input, axis;
    int64_t from, to; // in the runs where the axis has the size `from`
    bool keeps_tail;  // and not the head
    bool with_equals; // other axes that have the same size in every run
} Resize;

// Elements that were not there are 1.
static Tensor tensor_resized(Arena *arena, const Tensor *tensor, int axis, const Resize *resize) {
    Shape shape = tensor->shape;
    shape.dims[axis] = resize->to;
    if (resize->from == 0 && shape_count(&shape) > MOST_NEW_ELEMENTS)
        return *tensor;
    Tensor resized = tensor_new(arena, tensor->dtype, &shape);
    int64_t count = tensor_count(&resized), inner = 1;
    for (int after = axis + 1; count && after < shape.rank; after++)
        inner *= shape.dims[after];
    int64_t skipped = resize->keeps_tail ? resize->from - resize->to : 0;
    size_t width = dtype_size(tensor->dtype);
    for (int64_t at = 0; at < count; at++) {
        int64_t block = at / (inner * resize->to), rest = at % (inner * resize->to);
        size_t source = (size_t)((block * resize->from + skipped) * inner + rest);
        if (resize->from)
            memcpy((char *)resized.data + (size_t)at * width, (char *)tensor->data + source * width,
                   width);
        else
            element_set(&resized, at, 1);
    }
    return resized;
}

Tensor tensor_head(Arena *arena, const Tensor *tensor, int axis, int64_t size) {
    Resize resize = {.from = tensor->shape.dims[axis], .to = size};
    return size == resize.from ? *tensor : tensor_resized(arena, tensor, axis, &resize);
}

static bool moves_too(const Case *best, const Resize *resize, int input, int axis) {
    const Input *inputs = best->program.inputs;
    if ((input == resize->input && axis == resize->axis) ||
        same_name(inputs[input].dims[axis].name, inputs[resize->input].dims[resize->axis].name))
        return true;
    bool equal = resize->with_equals;
    for (int run = 0; equal && run < best->run_count; run++)
        equal = best->runs[run].inputs[input].shape.dims[axis] ==
                best->runs[run].inputs[resize->input].shape.dims[resize->axis];
    return equal;
}

// Keeps a position's relation to the end of the axis: just inside it, at it, or beyond it.
static int64_t position_after(const Resize *resize, int64_t position) {
    int64_t from = resize->from, to = resize->to;
    if (position < -MOST_NEW_ELEMENTS || position > MOST_NEW_ELEMENTS)
        return position;
    int64_t size = position < 0 ? -position : position;
    int64_t moved = size >= from ? size - from + to : size >= to ? to - (position > 0) : size;
    return position < 0 ? -moved : moved;
}

bool site_is_position(const Site *site) {
    return site->kind == PARAM_INDEX || site->kind == PARAM_INT || site->kind == PARAM_SIZES ||
           (site->parent && expr_is_call(site->parent, OP_ARANGE));
}

static const Expr *map_position(Arena *arena, void *resize, const Site *site, const Expr *mapped) {
    if (mapped->kind != EXPR_LITERAL || mapped->type != TYPE_INT || !site_is_position(site))
        return mapped;
    return expr_int(arena, position_after(resize, mapped->integer));
}

// Any integer input may hold positions along the axis.
static void move_indices(Arena *arena, Case *draft, const Resize *resize) {
    for (int run = 0; run < draft->run_count; run++) {
        for (int i = 0; i < draft->program.input_count; i++) {
            Tensor *tensor = &draft->runs[run].inputs[i];
            if (tensor->dtype != DTYPE_INT64 && tensor->dtype != DTYPE_INT32)
                continue;
            *tensor = tensor_copy(arena, tensor);
            for (int64_t at = tensor_count(tensor) - 1; at >= 0; at--)
                if (tensor_int(tensor, at) < resize->from &&
                    tensor_int(tensor, at) >= -resize->from)
                    tensor_set_int(tensor, at, position_after(resize, tensor_int(tensor, at)));
        }
    }
}

static Case draft_resized(Reducer *reducer, const Resize *resize) {
    const Case *best = &reducer->best;
    Case draft = reducer_draft(reducer);
    for (int i = 0; i < draft.program.input_count; i++) {
        for (int axis = 0; axis < draft.program.inputs[i].rank; axis++) {
            bool moves = moves_too(best, resize, i, axis);
            for (int run = 0; moves && run < draft.run_count; run++) {
                Tensor *tensor = &draft.runs[run].inputs[i];
                if (tensor->shape.dims[axis] == resize->from)
                    *tensor = tensor_resized(reducer->drafts, tensor, axis, resize);
            }
        }
    }
    return draft;
}

static bool try_resize(Reducer *reducer, Resize resize, bool with_literals) {
    for (int with_indices = 0; with_indices <= 1; with_indices++) {
        arena_reset(reducer->drafts);
        Case draft = draft_resized(reducer, &resize);
        if (with_literals)
            draft_map(reducer->drafts, &draft, 0, map_position, &resize);
        if (with_indices)
            move_indices(reducer->drafts, &draft, &resize);
        Offer offer = reducer_offer(reducer, &draft);
        if (offer != OFFER_INVALID)
            return offer == OFFER_ACCEPTED;
    }
    return false;
}

static bool try_size(Reducer *reducer, Resize resize, int64_t size) {
    resize.to = size;
    if (resize.from && size >= resize.from)
        return false;
    for (int way = 0; way < (resize.from ? 4 : 2); way++) {
        resize.with_equals = way % 2 == 0;
        resize.keeps_tail = way >= 2;
        if (try_resize(reducer, resize, true) || try_resize(reducer, resize, false))
            return true;
    }
    return false;
}

// Never to 0, which is an edge; from 0 it tries to grow.
static bool shrink_axis(Reducer *reducer, Resize resize) {
    if (try_size(reducer, resize, 1) || try_size(reducer, resize, 2))
        return true;
    for (int64_t less = resize.from / 2; less; less /= 2)
        if (try_size(reducer, resize, resize.from - less))
            return true;
    return false;
}

bool shrink_sizes(Reducer *reducer, int input) {
    const Case *best = &reducer->best;
    for (int axis = 0; axis < best->program.inputs[input].rank; axis++) {
        int runs = best->program.inputs[input].dims[axis].name ? best->run_count : 1;
        for (int run = 0; run < runs; run++)
            if (shrink_axis(reducer,
                            (Resize){input, axis, best->runs[run].inputs[input].shape.dims[axis]}))
                return true;
    }
    return false;
}
