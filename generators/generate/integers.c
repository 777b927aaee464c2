#include "generators/generate/integers.h"

#include "generators/generate/calls.h"
#include "generators/generate/inputs.h"
#include "generators/generate/operands.h"
#include "generators/generate/sizes.h"

static bool can_read_integers(const Builder *builder) {
    return builder_allows(builder, OP_ITEM) && builder_allows_dtype(builder, DTYPE_INT64);
}

static int64_t aim(Builder *builder, int64_t size) {
    if (chance(builder, 35))
        return random_between(builder->random, -size, size);
    return ONE_OF(builder, int64_t, 0, 1, 1, 2, -1, size / 2, size - 1, size, size + 1, -size,
                  -size - 1, size + 5, -size - 3);
}

static const Expr *some_size(Builder *builder) {
    const Operand *tensor = operand_for(builder, &(Need){ALL_DTYPES, 1, MAX_GENERATED_RANK});
    bool whole = chance(builder, 10);
    return formula_size(builder, tensor, whole ? WHOLE_TENSOR : below(builder, tensor->form.rank));
}

static const Expr *mask_count(Builder *builder, Extent size) {
    const Operand *mask = operand_existing(builder, &(Need){BOOLS, 0, MAX_GENERATED_RANK});
    if (!mask)
        mask = operand_mask(builder, FIT_EXACT, &(Form){1, {size}});
    OpId op = builder_allows(builder, OP_COUNT_NONZERO) && chance(builder, 25) ? OP_COUNT_NONZERO
                                                                               : OP_SUM;
    return formula_item(builder, call_define(builder, op, ARGUMENTS(mask->expr)));
}

static const Expr *stored_integer(Builder *builder, Extent size) {
    const Operand *tensor = operand_existing(builder, &(Need){INTEGERS, 0, 0});
    if (tensor && chance(builder, 50))
        return formula_item(builder, tensor);
    Extent value;
    FOR_EACH_RUN (run)
        value.in[run] = aim(builder, size.in[run]);
    return formula_item(builder,
                        input_of_integer(builder, extent_settled(value, builder->swarm.runs)));
}

static const Expr *run_time_source(Builder *builder, Extent size) {
    if (!can_read_integers(builder) || chance(builder, 60))
        return some_size(builder);
    bool counts = builder_allows(builder, OP_SUM) && builder_allows_dtype(builder, DTYPE_BOOL);
    return counts && chance(builder, 35) ? mask_count(builder, size)
                                         : stored_integer(builder, size);
}

static const Expr *run_time_integer(Builder *builder, Extent size) {
    const Expr *value = run_time_source(builder, size);
    for (int terms = 0; terms < 3 && chance(builder, 40); terms++) {
        OpId op = ONE_OF(builder, OpId, OP_ADD, OP_SUB, OP_SUB, OP_SUB, OP_NEG, OP_MUL,
                         OP_FLOOR_DIVIDE, OP_FLOOR_DIVIDE, OP_REMAINDER);
        if (!builder_allows(builder, op))
            continue;
        bool sums = op == OP_ADD || op == OP_SUB;
        const Expr *right = op == OP_NEG                  ? NULL
                            : sums && chance(builder, 35) ? run_time_source(builder, size)
                            : sums ? int_literal(builder, ONE_OF(builder, int, 1, 1, 2, 3, 5))
                                   : int_literal(builder, ONE_OF(builder, int, 2, 2, 3, -2));
        value = formula_apply(builder, op, value, right);
    }
    return formula_perhaps_named(builder, value);
}

const Expr *integer_aimed(Builder *builder, Extent size) {
    if (chance(builder, builder->swarm.run_time))
        return run_time_integer(builder, size);
    return int_literal(builder, aim(builder, size.in[below(builder, builder->swarm.runs)]));
}

const Expr *integer_slice_bound(Builder *builder, Extent size) {
    if (chance(builder, 4))
        return int_literal(builder, ONE_OF(builder, int64_t, INT64_MAX, INT64_MAX, INT64_MIN,
                                           -INT64_MAX, INT32_MAX, INT64_C(1) << 32));
    return integer_aimed(builder, size);
}

const Expr *integer_position(Builder *builder, Extent size) {
    return integer_between(builder, extent_affine(size, -1, 0), extent_affine(size, 1, -1));
}

const Expr *scalar_for(Builder *builder, DType dtype, Role role) {
    if (dtype != DTYPE_BOOL && role != ROLE_COUNT && chance(builder, builder->swarm.run_time / 3))
        return run_time_integer(builder, extent_constant(4));
    if (chance(builder, builder->swarm.mixed / 3))
        dtype = ONE_OF(builder, DType, DTYPE_BOOL, DTYPE_INT8, DTYPE_INT64, DTYPE_FLOAT32);
    return draw_literal(builder, dtype, role);
}
