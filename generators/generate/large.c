#include "generators/generate/large.h"

#include "generators/generate/calls.h"
#include "generators/generate/operands.h"
#include "generators/generate/step.h"

enum { MANY_RUNS = 4, OPERATORS_PER_STEP = 4 };

int64_t large_draw_count(Random *random, const GeneratorOptions *options) {
    int rare = options->runs > MANY_RUNS ? 4 : 12;
    int64_t most = random_percent(random, rare) ? MOST_LARGE * 9 / 10
                   : random_percent(random, 30) ? 10000
                                                : 5000;
    return random_between(random, LEAST_LARGE + 100, most);
}

// One long axis of an odd length, which leaves a tail after any vector, beside shorter ones.
static Form draw_large_form(Builder *builder, int64_t elements) {
    Form form = {0};
    for (int others = ONE_OF(builder, int, 0, 0, 1, 1, 1, 2); others > 0; others--) {
        int size = others == 1 && form.rank == 0 ? ONE_OF(builder, int, 2, 3, 8, 17, 33, 64, 67)
                                                 : ONE_OF(builder, int, 2, 3, 5, 16, 19);
        form_insert(&form, 0, extent_constant(size));
        elements = (elements + size - 1) / size;
    }
    Extent size = extent_constant(elements | chance(builder, 85));
    for (int run = 1; run < MAX_RUNS; run += 2)
        size.in[run] += builder->swarm.dynamic && builder->swarm.run_time ? 3 : 0;
    form_insert(&form, below(builder, form.rank + 1), extent_settled(size, builder->swarm.runs));
    return form;
}

static void add_input(Builder *builder, void *context) {
    Form form = draw_large_form(builder, *(const int64_t *)context);
    builder->swarm.room = extent_most(form_count(&form)) / 2;
    input_to_write(builder, draw_dtype(builder, ALL_DTYPES), &form);
}

// Many threads write to few places.
static void add_scatter(Builder *builder, void *context) {
    const Operand *source = context;
    builder_require(builder, source->form.rank > 0);
    int axis = below(builder, source->form.rank);
    Form form = source->form;
    form.dims[axis] = extent_constant(ONE_OF(builder, int, 1, 2, 3, 7, 17));
    const Operand *target = input_of_data(builder, source->dtype, &form, ROLE_DATA);
    Positions positions = {form.dims[axis], .distinct = REPEATS_ALLOWED};
    const Expr *dim = dim_literal(builder, axis, form.rank);
    bool by_rows = chance(builder, 40);
    const Operand *index = input_of_positions(
        builder, by_rows ? &(Form){1, {source->form.dims[axis]}} : &source->form, &positions);
    call_define(builder, by_rows ? op_called_just("index_add") : OP_SCATTER_ADD,
                ARGUMENTS(target->expr, dim, index->expr, source->expr));
}

static OpId draw_operator(Builder *builder, bool is_last) {
    if (chance(builder, is_last ? 60 : 20))
        return ONE_OF(builder, OpId, OP_SUM, OP_SUM, OP_SUM, OP_MEAN, OP_AMAX, OP_AMIN, OP_ARGMAX,
                      OP_ARGMIN, OP_ANY, OP_ALL, OP_COUNT_NONZERO, OP_CUMSUM, OP_CUMSUM,
                      OP_SOFTMAX);
    if (chance(builder, 20))
        return ONE_OF(builder, OpId, OP_SCATTER, OP_SCATTER_REDUCE, OP_INDEX_PUT, OP_GATHER,
                      OP_SETITEM, OP_SLICE_SCATTER);
    if (chance(builder, 30))
        return ONE_OF(builder, OpId, OP_GETITEM, OP_TRANSPOSE, OP_PERMUTE, OP_FLIP, OP_ROLL, OP_CAT,
                      OP_PAD);
    return ONE_OF(builder, OpId, OP_ADD, OP_ADD, OP_SUB, OP_MUL, OP_MUL, OP_WHERE, OP_TO, OP_TO,
                  OP_MAXIMUM, OP_CLAMP, OP_ABS, OP_RELU, OP_GT, OP_EQ, OP_MASKED_FILL, OP_REMAINDER,
                  OP_FLOOR_DIVIDE, OP_BITWISE_XOR, OP_TANH);
}

const Operand *large_front(const Builder *builder) {
    const Operand *large = NULL;
    FOR_EACH_VARIABLE (variable, builder->progress.tensors)
        if (extent_most(form_count(&builder->variables[variable]->form)) >= LEAST_LARGE)
            large = builder->variables[variable];
    return large;
}

static bool add_step(Builder *builder, bool is_last) {
    const Operand *large = large_front(builder);
    if (large && chance(builder, 12) && builder_attempt(builder, add_scatter, (void *)large))
        return true;
    for (int drawn = 0; drawn < OPERATORS_PER_STEP && chance(builder, 85); drawn++) {
        OpId op = draw_operator(builder, is_last);
        if (builder_allows(builder, op) && step_add_call(builder, op, large))
            return true;
    }
    return step_add_on(builder, large);
}

bool large_add(Builder *builder, int64_t elements) {
    Swarm *swarm = &builder->swarm;
    // Among so many elements, a NaN would be all that any reduction gives.
    swarm->special = swarm->special && chance(builder, 30) ? 1 : 0;
    swarm->wide = swarm->empty = swarm->rough = swarm->extra_outputs = 0;
    if (!builder_attempt(builder, add_input, &elements))
        return false;
    for (int left = 1 + below(builder, 4); left > 0; left--)
        add_step(builder, left == 1);
    return builder->progress.statement_count > 0;
}
