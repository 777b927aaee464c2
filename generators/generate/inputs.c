#include "generators/generate/inputs.h"

const Layout *draw_layout(Builder *builder, int rank) {
    Layout layout = {0};
    bool permutes = chance(builder, 60), steps = chance(builder, 40), dense = true;
    for (int axis = 0; axis < rank; axis++) {
        int place = permutes ? below(builder, axis + 1) : axis;
        layout.order[axis] = layout.order[place];
        layout.order[place] = axis;
        layout.steps[axis] = steps ? ONE_OF(builder, int, 1, 1, 2, 3) : 1;
        dense &= place == axis && layout.steps[axis] == 1;
    }
    if (dense || chance(builder, 25))
        layout.offset = ONE_OF(builder, int, 1, 1, 2, 3, 8);
    return arena_copy(builder->arena, &layout, sizeof layout);
}

// Sizes that agree in every run share a name.
static Dim named_dim(Builder *builder, Extent size) {
    Progress *progress = &builder->progress;
    int number = 0;
    while (number < progress->dynamic_count && !extent_equal(builder->dynamic_sizes[number], size))
        number++;
    if (number == progress->dynamic_count) {
        builder_require(builder, number < COUNT_OF(builder->dynamic_sizes));
        builder->dynamic_sizes[progress->dynamic_count++] = size;
    }
    Text name = {builder->arena};
    text_add_int(&name, number);
    return (Dim){text_string(&name)};
}

// Now and then a size that never changes gets a name too.
static Dim declared_dim(Builder *builder, Extent size, bool constant) {
    if (extent_is_constant(size) && (constant || !chance(builder, builder->swarm.dynamic / 15)))
        return (Dim){.size = size.in[0]};
    return named_dim(builder, size);
}

const Operand *input_adopted(Builder *builder, Input input, const Tensor *data) {
    builder_require(builder, builder_allows_dtype(builder, data->dtype) &&
                                 input.rank <= builder_most_rank(builder));
    input.dtype = data->dtype;
    for (int run = 1; run < builder->swarm.runs; run++)
        input.constant = input.constant && tensor_identical(&data[0], &data[run]);
    for (int axis = 0; axis < input.rank; axis++) {
        Extent size;
        FOR_EACH_RUN (run)
            size.in[run] = data[run < builder->swarm.runs ? run : 0].shape.dims[axis];
        bool named = !extent_is_constant(size) || (input.dims[axis].name && !input.constant);
        input.dims[axis] = named ? named_dim(builder, size) : (Dim){.size = size.in[0]};
    }
    return builder_declare(builder, input, data);
}

static const Operand *declare(Builder *builder, const Form *form, Tensor *data, bool may_be_fixed) {
    Input input = {.dtype = data->dtype, .rank = form->rank};
    // Were all inputs constants, a compiler that freezes them would fold the whole program away.
    may_be_fixed &= !builder->options->constants || builder->progress.input_count > 0;
    input.constant =
        may_be_fixed && form_is_static(form) && chance(builder, builder->swarm.constants);
    for (int run = 1; input.constant && run < builder->swarm.runs; run++)
        data[run] = data[0];
    for (int axis = 0; axis < form->rank; axis++)
        input.dims[axis] = declared_dim(builder, form->dims[axis], input.constant);
    if (chance(builder, builder->swarm.layouts))
        input.layout = draw_layout(builder, form->rank);
    return builder_declare(builder, input, data);
}

static Tensor *blank(Builder *builder, DType dtype, const Form *form) {
    builder_require(builder, builder_allows_dtype(builder, dtype) &&
                                 form->rank <= MAX_GENERATED_RANK &&
                                 extent_most(form_count(form)) <= builder_room(builder));
    Tensor *data = ARENA_ARRAY(builder->arena, Tensor, builder->swarm.runs);
    for (int run = 0; run < builder->swarm.runs; run++) {
        Shape shape = form_shape(form, run);
        data[run] = tensor_new(builder->arena, dtype, &shape);
    }
    return data;
}

static Tensor *drawn(Builder *builder, DType dtype, const Form *form, Role role) {
    Tensor *data = blank(builder, dtype, form);
    for (int run = 0; run < builder->swarm.runs; run++)
        draw_elements(builder, &data[run], role);
    return data;
}

const Operand *input_of_data(Builder *builder, DType dtype, const Form *form, Role role) {
    return declare(builder, form, drawn(builder, dtype, form, role), true);
}

const Operand *input_to_write(Builder *builder, DType dtype, const Form *form) {
    return declare(builder, form, drawn(builder, dtype, form, ROLE_DATA), false);
}

static DType draw_index_dtype(Builder *builder, bool may_be_int32) {
    bool narrow = may_be_int32 && builder_allows_dtype(builder, DTYPE_INT32) &&
                  (chance(builder, 15) || !builder_allows_dtype(builder, DTYPE_INT64));
    return narrow ? DTYPE_INT32 : DTYPE_INT64;
}

const Operand *input_of_integer(Builder *builder, Extent value) {
    Form form = {chance(builder, 20), {extent_constant(1)}};
    bool small = dtype_holds(DTYPE_INT32, extent_least(value)) &&
                 dtype_holds(DTYPE_INT32, extent_most(value));
    Tensor *data = blank(builder, draw_index_dtype(builder, small), &form);
    for (int run = 0; run < builder->swarm.runs; run++)
        tensor_set_int(&data[run], 0, value.in[run]);
    return declare(builder, &form, data, extent_is_constant(value));
}

static int64_t common_divisor(int64_t a, int64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

// Steps of a stride that shares no factor with the size visit each position once.
void draw_positions(Builder *builder, Tensor *tensor, const Positions *positions, int64_t size) {
    int64_t start = random_between(builder->random, 0, size - 1);
    int64_t stride = random_between(builder->random, 1, size), at = 0;
    while (common_divisor(stride, size) != 1)
        stride++;
    int negatives = positions->negative ? ONE_OF(builder, int, 0, 0, 40, 100) : 0;
    FOR_EACH_INDEX (index, &tensor->shape) {
        int64_t turn = positions->distinct == ALL_DISTINCT ? at : 0;
        for (int axis = 0; positions->distinct >= 0 && axis < tensor->shape.rank; axis++)
            turn += index[axis];
        int64_t position = positions->distinct == REPEATS_ALLOWED
                               ? random_between(builder->random, 0, size - 1)
                               : (start + turn * stride) % size;
        tensor_set_int(tensor, at++, chance(builder, negatives) ? position - size : position);
    }
}

const Operand *input_of_positions(Builder *builder, const Form *form, const Positions *positions) {
    Tensor *data = blank(builder, draw_index_dtype(builder, positions->int32), form);
    for (int run = 0; run < builder->swarm.runs; run++)
        if (positions->size.in[run] > 0)
            draw_positions(builder, &data[run], positions, positions->size.in[run]);
    return declare(builder, form, data, extent_is_constant(positions->size));
}
