#include "generators/mutate/near_operands.h"

#include "generators/generate/calls.h"
#include "generators/generate/formulas.h"
#include "generators/generate/indices.h"
#include "generators/generate/operands.h"
#include "generators/reduce/draft.h"

bool is_read_tensor(const Expr *call, int slot) {
    const Expr *argument = call->children[slot];
    return is_tensor_list(call, slot) || (argument && argument->kind == EXPR_VARIABLE &&
                                          argument->type == TYPE_TENSOR && !is_written(call, slot));
}

typedef const Operand *Derivation(Builder *builder, const Operand *tensor);

static const Expr *with_derived(Builder *builder, const Expr *call, int slot, Derivation *derive) {
    const Expr *old = call->children[slot];
    int item = old->kind == EXPR_LIST ? below(builder, old->count) : -1;
    const Expr *tensor = item >= 0 ? old->children[item] : old;
    builder_require(builder, tensor->kind == EXPR_VARIABLE);
    tensor = derive(builder, builder->variables[tensor->variable])->expr;
    return call_with(builder, call, slot,
                     item >= 0 ? expr_with_child(builder->arena, old, item, tensor) : tensor);
}

static const Operand *cast_to(Builder *builder, const Operand *tensor, DType dtype) {
    return call_define(builder, OP_TO, ARGUMENTS(tensor->expr, expr_dtype(builder->arena, dtype)));
}

// To another dtype, or there and back.
static const Operand *cast(Builder *builder, const Operand *tensor) {
    DTypeSet dtypes = dtype_is_float(tensor->dtype) && chance(builder, 60) ? FLOATS : ALL_DTYPES;
    DType dtype = draw_any_dtype(builder, dtypes & ~dtype_bit(tensor->dtype));
    const Operand *other = cast_to(builder, tensor, dtype);
    return chance(builder, 50) ? other : cast_to(builder, other, tensor->dtype);
}

const Expr *change_by_cast(Builder *builder, const Expr *call, int slot) {
    return with_derived(builder, call, slot, cast);
}

// Other values where the two axes are equally long; or else the same values, in another layout.
static const Operand *transposed(Builder *builder, const Operand *tensor) {
    int rank = tensor->form.rank;
    builder_require(builder, rank > 1);
    int one = chance(builder, 60) ? rank - 1 : below(builder, rank);
    int other = (one + rank - (chance(builder, 60) ? 1 : 1 + below(builder, rank - 1))) % rank;
    const Expr *dim0 = dim_literal(builder, other, rank), *dim1 = dim_literal(builder, one, rank);
    const Operand *turned = call_define(builder, OP_TRANSPOSE, ARGUMENTS(tensor->expr, dim0, dim1));
    if (chance(builder, form_fits(&turned->form, FIT_EXACT, &tensor->form) ? 75 : 25))
        return turned;
    turned = call_define(builder, OP_CONTIGUOUS, ARGUMENTS(turned->expr));
    return call_define(builder, OP_TRANSPOSE, ARGUMENTS(turned->expr, dim0, dim1));
}

const Expr *change_by_transposing(Builder *builder, const Expr *call, int slot) {
    return with_derived(builder, call, slot, transposed);
}

// What a statement shortly before has read: a fused operator would read it only now.
static const Operand *draw_read_before(Builder *builder, const Operand *fallback) {
    int count = builder->progress.statement_count;
    if (count == 0)
        return fallback;
    const Expr *value =
        builder->statements[count - 1 - below(builder, count < 3 ? count : 3)].value;
    const Expr *read =
        value->count ? expr_base(value->children[below(builder, value->count)]) : NULL;
    read = read ? read : expr_base(value);
    return read && builder->progress.tensors & variable_bit(read->variable)
               ? builder->variables[read->variable]
               : fallback;
}

static const Operand *written_before(Builder *builder, const Operand *tensor) {
    const Operand *target = chance(builder, 60) ? draw_read_before(builder, tensor) : tensor;
    builder_require(
        builder, operand_meets(builder, target, &(Need){ALL_DTYPES, 0, MAX_GENERATED_RANK, true}));
    if (chance(builder, 80)) {
        const Expr *index = draw_index(builder, &target->form, INDEX_TO_VIEW);
        target = call_define(builder, OP_GETITEM, ARGUMENTS(target->expr, index));
        builder_require(builder, extent_most(form_count(&target->form)) > 0);
    }
    OpId op =
        target->dtype == DTYPE_BOOL ? OP_FILL : ONE_OF(builder, OpId, OP_FILL, OP_ADD, OP_MUL);
    const Expr *value = int_literal(builder, op == OP_MUL ? 2 : 1);
    builder_write(builder, call_of(builder, op, true, ARGUMENTS(target->expr, value)), target);
    return tensor;
}

const Expr *change_by_writing(Builder *builder, const Expr *call, int slot) {
    return with_derived(builder, call, slot, written_before);
}

// Another rewrite removes it, and so changes the neighbours of the motif's calls.
static const Operand *through_no_op(Builder *builder, const Operand *tensor) {
    OpId op = ONE_OF(builder, OpId, OP_TO, OP_TO, OP_TO, OP_CLONE, OP_CONTIGUOUS, OP_ADD, OP_MUL,
                     OP_RESHAPE, OP_EXPAND);
    if (op == OP_TO)
        return cast_to(builder, tensor, tensor->dtype);
    const Expr *argument = op == OP_ADD || op == OP_MUL ? int_literal(builder, op == OP_MUL)
                           : op == OP_RESHAPE || op == OP_EXPAND
                               ? integer_sizes(builder, &tensor->form)
                               : NULL;
    return call_define(builder, op, ARGUMENTS(tensor->expr, argument));
}

const Expr *change_by_no_op(Builder *builder, const Expr *call, int slot) {
    return with_derived(builder, call, slot, through_no_op);
}

// Only a call of one tensor, so that nothing is left without a user.
bool may_be_omitted(const Expr *call, int slot) {
    for (int other = 0; other < call->count; other++)
        if (other != slot && expr_base(call->children[other]))
            return false;
    return is_read_tensor(call, slot) && !is_tensor_list(call, slot) && !call->in_place &&
           !expr_gives_tuple(call);
}

const Expr *change_by_omitting(Builder *builder, const Expr *call, int slot) {
    (void)builder;
    return call->children[slot];
}
