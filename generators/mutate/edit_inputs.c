// Edits of a case's inputs, made before its statements are carried over.
#include <string.h>

#include "generators/generate/inputs.h"
#include "generators/generate/sizes.h"
#include "generators/mutate/edits.h"
#include "generators/reduce/draft.h"

static bool is_open(const Graft *graft, int input) {
    int variable = graft->program.inputs[input].variable;
    return variable < MOST_GRAFTED_VARIABLES && !graft->bound[variable];
}

static int draw_input(Builder *builder, const Graft *graft, DTypeSet dtypes, int least_rank) {
    int chosen = -1;
    for (int i = 0, seen = 0; i < graft->program.input_count; i++) {
        const Input *input = &graft->program.inputs[i];
        if (dtypes & dtype_bit(input->dtype) && input->rank >= least_rank && is_open(graft, i) &&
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
static void change_size(Builder *builder, Graft *graft, Extent (*draw)(Builder *, Extent)) {
    int chosen = draw_input(builder, graft, ALL_DTYPES, 1);
    Extent old = size_of(graft, chosen, below(builder, graft->program.inputs[chosen].rank));
    Extent size = draw(builder, old);
    bool alone = chance(builder, 15);
    for (int i = 0; i < graft->program.input_count; i++) {
        Input *input = &graft->program.inputs[i];
        for (int axis = 0; axis < input->rank; axis++) {
            if ((alone && i != chosen) || !is_open(graft, i) ||
                !extent_equal(size_of(graft, i, axis), old))
                continue;
            input->dims[axis] = (Dim){0};
            for (int run = 0; run < builder->swarm.runs; run++)
                graft->data[i][run] = resized(builder, &graft->data[i][run], axis, size.in[run]);
        }
    }
}

void edit_size(Builder *builder, void *context) {
    change_size(builder, context, draw_other_size);
}

static Extent draw_dynamic(Builder *builder, Extent size) {
    builder_require(builder, builder->swarm.runs > 1);
    for (int run = 1; run < MAX_RUNS; run += 2)
        size.in[run] += 1 + (run % DISTINCT_RUNS > 1);
    return extent_settled(size, builder->swarm.runs);
}

void edit_dynamic_size(Builder *builder, void *context) {
    change_size(builder, context, draw_dynamic);
}

static Extent draw_empty(Builder *builder, Extent size) {
    builder_require(builder, extent_least(size) > 0);
    size.in[below(builder, builder->swarm.runs)] = 0;
    return chance(builder, 50) ? extent_constant(0) : extent_settled(size, builder->swarm.runs);
}

void edit_empty_size(Builder *builder, void *context) {
    change_size(builder, context, draw_empty);
}

// Adds an axis of size 1 at the front or the back, or removes the first, whose size is 1.
static void change_rank(Builder *builder, Graft *graft, int chosen, int added_at) {
    Input *input = &graft->program.inputs[chosen];
    input->rank += added_at < 0 ? -1 : 1;
    builder_require(builder, input->rank <= MAX_GENERATED_RANK);
    for (int run = 0; run < builder->swarm.runs; run++) {
        Shape *shape = &graft->data[chosen][run].shape, old = *shape;
        shape->rank = input->rank;
        for (int axis = 0, from = added_at < 0; axis < shape->rank; axis++)
            shape->dims[axis] = axis == added_at ? 1 : old.dims[from++];
    }
}

static void resize_axis(Builder *builder, Graft *graft, int chosen, int axis, Extent size) {
    for (int run = 0; run < builder->swarm.runs; run++)
        graft->data[chosen][run] = resized(builder, &graft->data[chosen][run], axis, size.in[run]);
}

// One input gets a size of 1, fewer axes, or one more.
void edit_broadcast(Builder *builder, void *context) {
    Graft *graft = context;
    int chosen = draw_input(builder, graft, ALL_DTYPES, 0);
    Input *input = &graft->program.inputs[chosen];
    *input = (Input){input->variable, input->dtype, input->rank, .constant = input->constant};
    if (input->rank == 0 || chance(builder, 35)) {
        int axis = chance(builder, 50) ? 0 : input->rank;
        change_rank(builder, graft, chosen, axis);
        if (axis == 0 && chance(builder, 50))
            resize_axis(builder, graft, chosen, 0, extent_constant(2 + below(builder, 3)));
    } else if (chance(builder, 55)) {
        int axis = below(builder, input->rank);
        builder_require(builder, !extent_is(size_of(graft, chosen, axis), 1));
        resize_axis(builder, graft, chosen, axis, extent_constant(1));
    } else {
        for (int dropped = 1 + below(builder, input->rank); dropped > 0; dropped--) {
            resize_axis(builder, graft, chosen, 0, extent_constant(1));
            change_rank(builder, graft, chosen, -1);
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
        if (graft->program.inputs[i].dtype != old || (alone && i != chosen) || !is_open(graft, i))
            continue;
        graft->program.inputs[i].dtype = dtype;
        for (int run = 0; run < builder->swarm.runs; run++)
            graft->data[i][run] = converted(builder->arena, &graft->data[i][run], dtype);
    }
}

static void change_layout(Builder *builder, Input *input) {
    bool dense = input->layout && chance(builder, 30);
    input->layout = dense ? NULL : draw_layout(builder, input->rank);
}

static void set_constant(Graft *graft, int chosen, bool constant) {
    graft->program.inputs[chosen].constant = constant;
    for (int run = 1; constant && run < graft->builder->swarm.runs; run++)
        graft->data[chosen][run] = graft->data[chosen][0];
}

void edit_storage(Builder *builder, void *context) {
    Graft *graft = context;
    int chosen = draw_input(builder, graft, ALL_DTYPES, 0);
    if (chance(builder, 70))
        change_layout(builder, &graft->program.inputs[chosen]);
    else
        set_constant(graft, chosen, !graft->program.inputs[chosen].constant);
}

void edit_layout(Builder *builder, void *context) {
    Graft *graft = context;
    change_layout(builder, &graft->program.inputs[draw_input(builder, graft, ALL_DTYPES, 1)]);
}

// With no argument left, a compiler may fold the whole program away.
static void keep_an_argument(Builder *builder, const Graft *graft) {
    for (int i = 0; i < graft->program.input_count; i++)
        if (!graft->program.inputs[i].constant)
            return;
    builder_require(builder, chance(builder, 15));
}

void edit_constness(Builder *builder, void *context) {
    Graft *graft = context;
    int chosen = draw_input(builder, graft, ALL_DTYPES, 0);
    set_constant(graft, chosen, !graft->program.inputs[chosen].constant);
    keep_an_argument(builder, graft);
}

void edit_uniform(Builder *builder, void *context) {
    Graft *graft = context;
    int chosen = draw_input(builder, graft, ALL_DTYPES, 0);
    for (int tries = 0; tries < 2 && !graft->program.inputs[chosen].constant; tries++)
        chosen = draw_input(builder, graft, ALL_DTYPES, 0);
    Tensor *tensor = &graft->data[chosen][0];
    *tensor = tensor_copy(builder->arena, tensor);
    double value = ONE_OF(builder, double, 0, 0, 1, 1, 1, -1, 2, 0.5);
    int64_t count = tensor_count(tensor);
    // A test for "all ones" may look at the first element alone.
    count -= count > 1 && chance(builder, 20);
    for (int64_t at = 0; at < count; at++)
        element_set(tensor, at, value);
    set_constant(graft, chosen, true);
    keep_an_argument(builder, graft);
}

void edit_same_tensor(Builder *builder, void *context) {
    Graft *graft = context;
    const Input *inputs = graft->program.inputs;
    int chosen = draw_input(builder, graft, ALL_DTYPES, 0), twin = -1;
    for (int i = 0, seen = 0; i < graft->program.input_count; i++)
        if (i != chosen && inputs[i].dtype == inputs[chosen].dtype &&
            inputs[i].rank == inputs[chosen].rank && below(builder, ++seen) == 0)
            twin = i;
    builder_require(builder, twin >= 0);
    Case draft = {graft->program};
    draft_substitute(builder->arena, &draft, 0, inputs[chosen].variable,
                     expr_variable(builder->arena, inputs[twin].variable, TYPE_TENSOR));
}
