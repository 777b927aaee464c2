// Edits of a case's inputs, made before its statements are carried over.
#include <string.h>

#include "generators/generate/inputs.h"
#include "generators/generate/sizes.h"
#include "generators/mutate/edits.h"
#include "generators/reduce/draft.h"

static int draw_input(Builder *builder, const Graft *graft, DTypeSet dtypes, int least_rank) {
    int chosen = -1;
    for (int i = 0, seen = 0; i < graft->program.input_count; i++) {
        const Input *input = &graft->program.inputs[i];
        if (dtypes & dtype_bit(input->dtype) && input->rank >= least_rank &&
            below(builder, ++seen) == 0)
            chosen = i;
    }
    builder_require(builder, chosen >= 0);
    return chosen;
}

static void *element_at(const Tensor *tensor, int64_t at) {
    return (char *)tensor->data + (size_t)at * dtype_size(tensor->dtype);
}

static void redraw_one_element(Builder *builder, Tensor *tensor, Role role) {
    if (tensor_count(tensor) == 0)
        return;
    int64_t at = random_between(builder->random, 0, tensor_count(tensor) - 1);
    if (role == ROLE_MASK)
        tensor_set_int(tensor, at, !tensor_int(tensor, at));
    else
        draw_elements(builder, &(Tensor){tensor->dtype, .data = element_at(tensor, at)}, role);
}

static void redraw(Builder *builder, Graft *graft, int input, Role role) {
    Tensor *data = graft->data[input];
    bool one_element = chance(builder, 40), constant = graft->program.inputs[input].constant;
    int only_run = constant ? 0 : chance(builder, 50) ? below(builder, builder->swarm.runs) : -1;
    for (int run = 0; run < builder->swarm.runs; run++) {
        data[run] = tensor_copy(builder->arena, &data[constant ? 0 : run]);
        if (only_run >= 0 && run != only_run)
            continue;
        if (one_element)
            redraw_one_element(builder, &data[run], role);
        else
            draw_elements(builder, &data[run], role);
    }
}

void edit_mask(Builder *builder, void *context) {
    Graft *graft = context;
    redraw(builder, graft, draw_input(builder, graft, BOOLS, 0), ROLE_MASK);
}

void edit_data(Builder *builder, void *context) {
    Graft *graft = context;
    builder->swarm.special = ONE_OF(builder, int, 0, 12, 60);
    redraw(builder, graft, draw_input(builder, graft, NUMBERS, 0), ROLE_DATA);
}

static Extent size_of(const Graft *graft, int input, int axis) {
    Extent size = {0};
    for (int run = 0; run < graft->builder->swarm.runs; run++)
        size.in[run] = graft->data[input][run].shape.dims[axis];
    return extent_settled(size, graft->builder->swarm.runs);
}

// The old entries repeat, so positions stay within their range.
static Tensor resized(Builder *builder, const Tensor *old, int axis, int64_t size) {
    Shape shape = old->shape;
    shape.dims[axis] = size;
    builder_require(builder, shape_count(&shape) <= builder_room(builder));
    Tensor tensor = tensor_new(builder->arena, old->dtype, &shape);
    if (tensor_count(old) == 0) {
        draw_elements(builder, &tensor, ROLE_DATA);
        return tensor;
    }
    int64_t at = 0;
    FOR_EACH_INDEX (index, &shape) {
        int64_t from = 0;
        for (int i = 0; i < shape.rank; i++)
            from = from * old->shape.dims[i] + index[i] % old->shape.dims[i];
        memcpy(element_at(&tensor, at++), element_at(old, from), dtype_size(old->dtype));
    }
    return tensor;
}

static Extent draw_other_size(Builder *builder, Extent old) {
    int runs = builder->swarm.runs;
    Extent size = old;
    if (chance(builder, 45))
        size = draw_size(builder, builder->swarm.room);
    else if (chance(builder, 40))
        size.in[below(builder, runs)] = ONE_OF(builder, int, 0, 0, 1, 2);
    else if (chance(builder, 30))
        size = extent_constant(ONE_OF(builder, int64_t, 0, 1, old.in[0]));
    else
        size = extent_affine(old, 1, extent_least(old) > 0 && chance(builder, 50) ? -1 : 1);
    size = extent_settled(size, runs);
    builder_require(builder, !extent_equal(size, old));
    return size;
}

// Axes of one size most likely have to agree, so they change together.
void edit_size(Builder *builder, void *context) {
    Graft *graft = context;
    int chosen = draw_input(builder, graft, ALL_DTYPES, 1);
    Extent old = size_of(graft, chosen, below(builder, graft->program.inputs[chosen].rank));
    Extent size = draw_other_size(builder, old);
    bool alone = chance(builder, 15);
    for (int i = 0; i < graft->program.input_count; i++) {
        Input *input = &graft->program.inputs[i];
        for (int axis = 0; axis < input->rank; axis++) {
            if ((alone && i != chosen) || !extent_equal(size_of(graft, i, axis), old))
                continue;
            input->dims[axis] = (Dim){0};
            for (int run = 0; run < builder->swarm.runs; run++)
                graft->data[i][run] = resized(builder, &graft->data[i][run], axis, size.in[run]);
        }
    }
}

static Tensor converted(Arena *arena, const Tensor *old, DType dtype) {
    Tensor tensor = tensor_new(arena, dtype, &old->shape);
    for (int64_t at = 0, count = tensor_count(old); at < count; at++)
        element_set(&tensor, at, element_value(old, at));
    return tensor;
}

// Many operators want their operands alike, so mostly all inputs of the dtype change.
void edit_input_dtype(Builder *builder, void *context) {
    Graft *graft = context;
    int chosen = draw_input(builder, graft, ALL_DTYPES, 0);
    DType old = graft->program.inputs[chosen].dtype;
    DType dtype = draw_any_dtype(builder, ALL_DTYPES & ~dtype_bit(old));
    bool alone = chance(builder, 35);
    for (int i = 0; i < graft->program.input_count; i++) {
        if (graft->program.inputs[i].dtype != old || (alone && i != chosen))
            continue;
        graft->program.inputs[i].dtype = dtype;
        for (int run = 0; run < builder->swarm.runs; run++)
            graft->data[i][run] = converted(builder->arena, &graft->data[i][run], dtype);
    }
}

void edit_storage(Builder *builder, void *context) {
    Graft *graft = context;
    int chosen = draw_input(builder, graft, ALL_DTYPES, 0);
    Input *input = &graft->program.inputs[chosen];
    if (chance(builder, 70)) {
        bool dense = input->layout && chance(builder, 30);
        input->layout = dense ? NULL : draw_layout(builder, input->rank);
        return;
    }
    input->constant = !input->constant;
    for (int run = 1; input->constant && run < builder->swarm.runs; run++)
        graft->data[chosen][run] = graft->data[chosen][0];
}
