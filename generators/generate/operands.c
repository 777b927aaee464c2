#include "generators/generate/operands.h"

#include "generators/generate/calls.h"
#include "generators/generate/formulas.h"
#include "generators/generate/sizes.h"

static bool is_writable(const Operand *operand) {
    FOR_EACH_RUN (run)
        if (operand->views[run]->expanded || operand->views[run]->storage->constant)
            return false;
    return true;
}

bool operand_meets(const Builder *builder, const Operand *operand, const Need *need) {
    const Form *form = &operand->form;
    if (!(need->dtypes & dtype_bit(operand->dtype)) || form->rank < need->least_rank ||
        form->rank > need->most_rank || (need->writable && !is_writable(operand)))
        return false;
    return !need->form || (form_fits(form, need->fit, need->form) &&
                           (need->fit != FIT_BROADCAST ||
                            form_broadcast_count(form, need->form) <= builder_room(builder)));
}

static int appeal(const Builder *builder, int variable, const Need *need) {
    const Operand *operand = builder->variables[variable];
    if (operand == need->rival)
        return 1;
    bool pending = builder->progress.pending & variable_bit(variable);
    // A write to a value that others were computed from shows whether they keep the old one.
    int weight = !pending ? 8 : need->writable ? 16 : 80;
    // Whatever is made from an empty tensor tends to be empty too.
    return extent_most(form_count(&operand->form)) == 0 ? weight / 5 : weight;
}

const Operand *operand_existing(Builder *builder, const Need *need) {
    int weights[MAX_VARIABLES] = {0};
    FOR_EACH_VARIABLE (variable, builder->progress.tensors)
        if (operand_meets(builder, builder->variables[variable], need))
            weights[variable] = appeal(builder, variable, need);
    int variable = random_weighted(builder->random, weights, builder->progress.variable_count);
    if (variable < 0 || (builder->variables[variable] == need->rival && chance(builder, 85)))
        return NULL;
    return builder->variables[variable];
}

const Operand *operand_for(Builder *builder, const Need *need) {
    const Operand *operand = chance(builder, 94) ? operand_existing(builder, need) : NULL;
    if (operand)
        return operand;
    DType dtype = draw_dtype(builder, need->dtypes);
    Form form = draw_form(builder, draw_rank(builder, need->least_rank, need->most_rank));
    return need->writable ? input_to_write(builder, dtype, &form)
                          : input_of_data(builder, dtype, &form, ROLE_DATA);
}

static bool covers(const Form *outer, const Form *inner) {
    for (int axis = 0; outer->rank == inner->rank && axis < inner->rank; axis++)
        if (extent_least(extent_difference(outer->dims[axis], inner->dims[axis])) < 0)
            return false;
    return outer->rank == inner->rank;
}

static const Expr *window_slice(Builder *builder, Extent size, Extent length) {
    Extent slack = extent_difference(size, length);
    if (extent_is(slack, 0))
        return expr_slice(builder->arena, NULL, NULL, NULL);
    if (chance(builder, 40))
        return expr_slice(builder->arena, integer_exactly(builder, slack), NULL, NULL);
    Extent stop =
        extent_is_constant(slack) && chance(builder, 60) ? extent_affine(slack, -1, 0) : length;
    return expr_slice(builder->arena, NULL, integer_exactly(builder, stop), NULL);
}

const Operand *operand_window(Builder *builder, const Operand *source, const Form *form) {
    if (source && form_fits(&source->form, FIT_EXACT, form))
        return source;
    if (!source || !builder_allows(builder, OP_GETITEM) || !covers(&source->form, form))
        return NULL;
    const Expr *slices[MAX_RANK];
    for (int axis = 0; axis < form->rank; axis++)
        slices[axis] = window_slice(builder, source->form.dims[axis], form->dims[axis]);
    return call_define(builder, OP_GETITEM,
                       ARGUMENTS(source->expr, expr_list(builder->arena, slices, form->rank)));
}

const Operand *operand_fitting(Builder *builder, DTypeSet dtypes, Fit fit, const Form *form,
                               Role role, const Operand *rival) {
    Need need = {dtypes, 0, MAX_GENERATED_RANK, .form = form, .fit = fit, .rival = rival};
    const Operand *operand = NULL;
    if (chance(builder, role == ROLE_DATA ? 75 : 35))
        operand = operand_existing(builder, &need);
    if (!operand && role == ROLE_DATA && chance(builder, 30)) {
        Need larger = {dtypes, form->rank, form->rank, .rival = rival};
        operand = operand_window(builder, operand_existing(builder, &larger), form);
    }
    if (operand)
        return operand;
    Form fitting = draw_form_fitting(builder, fit, form);
    return input_of_data(builder, draw_dtype(builder, dtypes), &fitting, role);
}

static const Operand *computed_mask(Builder *builder, const Operand *source) {
    if (source->dtype == DTYPE_BOOL && builder_allows(builder, OP_BITWISE_NOT))
        return call_define(builder, OP_BITWISE_NOT, ARGUMENTS(source->expr));
    OpId op = ONE_OF(builder, OpId, OP_GT, OP_GT, OP_LT, OP_GE, OP_LE, OP_EQ, OP_NE);
    if (!builder_allows(builder, op))
        return NULL;
    const Expr *threshold = int_literal(builder, ONE_OF(builder, int, 0, 0, 0, 1, 2, 100));
    return call_define(builder, op, ARGUMENTS(source->expr, threshold));
}

const Operand *operand_mask(Builder *builder, Fit fit, const Form *form) {
    builder_note(builder, PROFILE_MASKS);
    Need need = {ALL_DTYPES, 0, MAX_GENERATED_RANK, .form = form, .fit = fit};
    const Operand *source = chance(builder, 35) ? operand_existing(builder, &need) : NULL;
    const Operand *mask = source ? computed_mask(builder, source) : NULL;
    return mask ? mask : operand_fitting(builder, BOOLS, fit, form, ROLE_MASK, NULL);
}

const Operand *operand_mask_or_bytes(Builder *builder, Fit fit, const Form *form) {
    if (!builder_allows_dtype(builder, DTYPE_UINT8) || !chance(builder, 3))
        return operand_mask(builder, fit, form);
    builder_note(builder, PROFILE_MASKS);
    return operand_fitting(builder, dtype_bit(DTYPE_UINT8), fit, form, ROLE_MASK, NULL);
}

Extent positions_length(Builder *builder, const Positions *positions) {
    if (positions->distinct != REPEATS_ALLOWED) {
        Extent least = extent_constant(!chance(builder, builder->swarm.empty));
        return draw_between(builder, extent_lesser(least, positions->size), positions->size);
    }
    Extent length = draw_size(builder, builder->swarm.wide ? 33 : 6);
    FOR_EACH_RUN (run)
        length.in[run] *= positions->size.in[run] > 0;
    return length;
}

static bool holds_positions(Builder *builder, const Operand *operand, const Positions *positions) {
    for (int run = 0; run < builder->swarm.runs; run++) {
        Tensor tensor = view_snapshot(builder->arena, operand->views[run]);
        int64_t size = positions->size.in[run], least = positions->negative ? -size : 0;
        for (int64_t at = 0, count = tensor_count(&tensor); at < count; at++)
            if (tensor_int(&tensor, at) < least || tensor_int(&tensor, at) >= size)
                return false;
    }
    return true;
}

// Integers that the program has, wrapped onto the axis if they lie outside it.
static const Operand *existing_positions(Builder *builder, const Form *form,
                                         const Positions *positions) {
    Need need = {dtype_bit(DTYPE_INT64), form ? 0 : 1, form ? MAX_GENERATED_RANK : 1, .form = form};
    const Operand *operand = operand_existing(builder, &need);
    if (!operand || holds_positions(builder, operand, positions))
        return operand;
    if (positions->distinct != REPEATS_ALLOWED || !builder_allows(builder, OP_REMAINDER))
        return NULL;
    return call_define(builder, OP_REMAINDER,
                       ARGUMENTS(operand->expr, integer_exactly(builder, positions->size)));
}

static const Operand *computed_positions(Builder *builder, Extent size) {
    if (chance(builder, 50) && builder_allows(builder, OP_ARANGE))
        return call_define(builder, OP_ARANGE, ARGUMENTS(NULL, integer_exactly(builder, size)));
    if (!builder_allows(builder, OP_NONZERO) || !builder_allows(builder, OP_FLATTEN))
        return NULL;
    const Operand *mask = operand_mask(builder, FIT_EXACT, &(Form){1, {size}});
    const Operand *rows = call_define(builder, OP_NONZERO, ARGUMENTS(mask->expr));
    return call_define(builder, OP_FLATTEN, ARGUMENTS(rows->expr));
}

const Operand *operand_positions(Builder *builder, const Form *form, const Positions *positions) {
    const Operand *operand = NULL;
    if (chance(builder, 50))
        operand = existing_positions(builder, form, positions);
    if (!operand && !form && chance(builder, 20))
        operand = computed_positions(builder, positions->size);
    if (operand)
        return operand;
    return input_of_positions(
        builder, form ? form : &(Form){1, {positions_length(builder, positions)}}, positions);
}
