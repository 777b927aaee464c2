#include "generators/generate/rules.h"

#include "generators/generate/calls.h"
#include "generators/generate/indices.h"
#include "generators/generate/operands.h"

// There is no default, so a primitive without a rule fails the build.
Rule rule_of(OpId op) {
    if (op_is_composite(op))
        return rule_of_composite(op);
    switch (op) {
    case OP_SIZE:
    case OP_SHAPE:
    case OP_NUMEL:
    case OP_ITEM:
        return (Rule){0};

    case OP_ZEROS:
    case OP_ONES:
    case OP_FULL:
        return (Rule){complete_filled, 1};
    case OP_NEW_ZEROS:
    case OP_NEW_ONES:
    case OP_NEW_FULL:
        return (Rule){complete_filled, 1, ALL_DTYPES};
    case OP_ZEROS_LIKE:
    case OP_ONES_LIKE:
    case OP_FULL_LIKE:
        return (Rule){complete_filled_like, 1, ALL_DTYPES};
    case OP_ARANGE:
        return (Rule){complete_arange, 3};
    case OP_EYE:
        return (Rule){complete_eye, 1};
    case OP_TENSOR:
        return (Rule){complete_tensor, 1};

    case OP_GETITEM:
        return (Rule){complete_getitem, 60, ALL_DTYPES};
    case OP_SETITEM:
        return (Rule){complete_setitem, 75, ALL_DTYPES};
    case OP_NARROW:
        return (Rule){complete_narrow, 3, ALL_DTYPES, 1};
    case OP_SELECT:
        return (Rule){complete_select, 2, ALL_DTYPES, 1};
    case OP_SLICE_SCATTER:
        return (Rule){complete_slice_scatter, 5, ALL_DTYPES, 1};
    case OP_SELECT_SCATTER:
        return (Rule){complete_select_scatter, 3, ALL_DTYPES, 1};
    case OP_INDEX_SELECT:
        return (Rule){complete_index_select, 3, ALL_DTYPES};
    case OP_INDEX_PUT:
        return (Rule){complete_index_put, 5, ALL_DTYPES, 1};
    case OP_GATHER:
        return (Rule){complete_gather, 3, ALL_DTYPES};
    case OP_SCATTER:
    case OP_SCATTER_ADD:
        return (Rule){complete_scatter, 4, ALL_DTYPES};
    case OP_SCATTER_REDUCE:
        return (Rule){complete_scatter, 3, ALL_DTYPES};
    case OP_COPY:
        return (Rule){complete_copy, 6, ALL_DTYPES};
    case OP_FILL:
        return (Rule){complete_fill, 2, ALL_DTYPES};

    case OP_WHERE:
        return (Rule){complete_where, 7, ALL_DTYPES};
    case OP_MASKED_FILL:
        return (Rule){complete_masked_fill, 5, ALL_DTYPES};
    case OP_MASKED_SELECT:
        return (Rule){complete_masked_select, 4, ALL_DTYPES};
    case OP_MASKED_SCATTER:
        return (Rule){complete_masked_scatter, 4, ALL_DTYPES};
    case OP_TRIL:
    case OP_TRIU:
        return (Rule){complete_triangle, 2, ALL_DTYPES, 2};

    case OP_RESHAPE:
    case OP_VIEW:
        return (Rule){complete_reshape, 4, ALL_DTYPES};
    case OP_FLATTEN:
        return (Rule){complete_flatten, 2, ALL_DTYPES};
    case OP_TRANSPOSE:
        return (Rule){complete_transpose, 3, ALL_DTYPES};
    case OP_PERMUTE:
        return (Rule){complete_permute, 3, ALL_DTYPES};
    case OP_T:
        return (Rule){NULL, 1, ALL_DTYPES, 0, 2};
    case OP_SQUEEZE:
        return (Rule){complete_squeeze, 2, ALL_DTYPES};
    case OP_UNSQUEEZE:
        return (Rule){complete_unsqueeze, 2, ALL_DTYPES, 0, MAX_GENERATED_RANK - 1};
    case OP_EXPAND:
        return (Rule){complete_expand, 4, ALL_DTYPES};
    case OP_DIAGONAL:
        return (Rule){complete_diagonal, 2, ALL_DTYPES, 2};
    case OP_UNFOLD:
        return (Rule){complete_unfold, 2, ALL_DTYPES, 0, MAX_GENERATED_RANK - 1};
    case OP_AS_STRIDED:
        return (Rule){complete_as_strided, 2, ALL_DTYPES};
    case OP_AS_STRIDED_SCATTER:
        return (Rule){complete_as_strided_scatter, 1, ALL_DTYPES};
    case OP_FLIP:
        return (Rule){complete_flip, 3, ALL_DTYPES};
    case OP_ROLL:
        return (Rule){complete_roll, 3, ALL_DTYPES};
    case OP_REPEAT:
        return (Rule){complete_repeat, 2, ALL_DTYPES};
    case OP_REPEAT_INTERLEAVE:
        return (Rule){complete_repeat_interleave, 3, ALL_DTYPES};
    case OP_CAT:
        return (Rule){complete_join, 8, ALL_DTYPES, 1};
    case OP_STACK:
        return (Rule){complete_join, 3, ALL_DTYPES, 0, MAX_GENERATED_RANK - 1};
    case OP_PAD:
        return (Rule){complete_pad, 5, ALL_DTYPES};
    case OP_NONZERO:
    case OP_CLONE:
        return (Rule){NULL, 4, ALL_DTYPES};

    case OP_TO:
        return (Rule){complete_to, 6, ALL_DTYPES};
    case OP_VIEW_DTYPE:
        return (Rule){complete_view_dtype, 3, ALL_DTYPES};
    case OP_HALF:
    case OP_DOUBLE:
    case OP_CONTIGUOUS:
    case OP_ZERO:
    case OP_SIGN:
    case OP_RECIPROCAL:
#define FUNCTION(id, ...) case OP_##id:
#include "oracles/floats/functions.def"
#undef FUNCTION
    case OP_ISNAN:
        return (Rule){NULL, 1, ALL_DTYPES};
    case OP_BOOL:
    case OP_INT:
    case OP_LONG:
    case OP_FLOAT:
    case OP_LOGICAL_NOT:
        return (Rule){NULL, 2, ALL_DTYPES};
    case OP_NEG:
    case OP_ABS:
    case OP_FLOOR:
    case OP_CEIL:
    case OP_TRUNC:
    case OP_RELU:
        return (Rule){NULL, 1, NUMBERS};
    case OP_ROUND:
        return (Rule){complete_round, 1, NUMBERS};
    case OP_BITWISE_NOT:
        return (Rule){NULL, 2, BOOLS | INTEGERS};

    case OP_ADD:
    case OP_MUL:
        return (Rule){complete_binary, 7, ALL_DTYPES};
    case OP_SUB:
        return (Rule){complete_binary, 3, NUMBERS};
    case OP_FLOOR_DIVIDE:
    case OP_REMAINDER:
        return (Rule){complete_binary, 3, ALL_DTYPES};
    case OP_DIV:
    case OP_POW:
    case OP_MINIMUM:
    case OP_MAXIMUM:
    case OP_LOGICAL_AND:
    case OP_LOGICAL_OR:
        return (Rule){complete_binary, 2, ALL_DTYPES};
    case OP_EQ:
    case OP_NE:
    case OP_LT:
    case OP_LE:
    case OP_GT:
    case OP_GE:
    case OP_LOGICAL_XOR:
    case OP_ATAN2:
    case OP_FMOD:
    case OP_COPYSIGN:
        return (Rule){complete_binary, 1, ALL_DTYPES};
    case OP_BITWISE_AND:
    case OP_BITWISE_OR:
    case OP_BITWISE_XOR:
        return (Rule){complete_binary, 2, BOOLS | INTEGERS};
    case OP_BITWISE_LEFT_SHIFT:
    case OP_BITWISE_RIGHT_SHIFT:
        return (Rule){complete_binary, 1, INTEGERS};
    case OP_CLAMP:
        return (Rule){complete_clamp, 3, ALL_DTYPES};

    case OP_SUM:
        return (Rule){complete_reduction, 8, ALL_DTYPES};

    case OP_ARGMAX:
    case OP_ARGMIN:
        return (Rule){complete_reduction, 2, NUMBERS};
    case OP_MEAN:
    case OP_COUNT_NONZERO:
    case OP_PROD:
    case OP_AMAX:
    case OP_AMIN:
    case OP_ANY:
    case OP_ALL:
        return (Rule){complete_reduction, 2, ALL_DTYPES};
    case OP_CUMSUM:
        return (Rule){complete_scan, 4, ALL_DTYPES};
    case OP_CUMPROD:
    case OP_SOFTMAX:
        return (Rule){complete_scan, 2, ALL_DTYPES};
    case OP_MATMUL:
        return (Rule){complete_matmul, 3, NUMBERS, 1};
    case OP_SORT:
        return (Rule){complete_sort, 3, ALL_DTYPES};
    case OP_ARGSORT:
        return (Rule){complete_sort, 1, ALL_DTYPES};
    }
    bug("operator %d is not in the table", op);
}

static Need need_of(const Rule *rule, bool writable) {
    return (Need){rule->dtypes, rule->least_rank,
                  rule->most_rank || rule->complete == complete_composite ? rule->most_rank
                                                                          : MAX_GENERATED_RANK,
                  writable};
}

static const Expr *draw_call(Builder *builder, OpId op, bool in_place, const Operand *self) {
    Sketch sketch = {op, in_place, self};
    if (self)
        sketch.args[op == OP_SETITEM ? 1 : op_self(op)] = self->expr;
    Completer *complete = rule_of(op).complete;
    if (complete)
        complete(builder, &sketch);
    bool updates_part = op == OP_SETITEM && sketch.op != op;
    if (updates_part)
        return expr_call(builder->arena, sketch.op, SPELL_SYMBOL, true, sketch.args);
    return call_of(builder, op, in_place, sketch.args);
}

// `source` itself if the operator drawn does not suit it.
static const Operand *derive(Builder *builder, OpId op, const Operand *source) {
    Rule rule = rule_of(op);
    Need need = need_of(&rule, false);
    if (!builder_allows(builder, op) || !operand_meets(builder, source, &need))
        return source;
    return builder_define(builder, draw_call(builder, op, false, source));
}

static const Operand *view_of(Builder *builder, const Operand *base) {
    if (chance(builder, 45) || !builder_allows(builder, OP_GETITEM))
        return derive(builder,
                      ONE_OF(builder, OpId, OP_TRANSPOSE, OP_PERMUTE, OP_NARROW, OP_SELECT, OP_VIEW,
                             OP_UNSQUEEZE, OP_DIAGONAL, OP_UNFOLD),
                      base);
    const Expr *index = draw_index(builder, &base->form, INDEX_TO_VIEW);
    return call_define(builder, OP_GETITEM, ARGUMENTS(base->expr, index));
}

const Operand *rules_copy_changed(Builder *builder, const Operand *source) {
    OpId op = ONE_OF(builder, OpId, OP_CLONE, OP_FLIP, OP_FLIP, OP_ROLL, OP_ADD, OP_MUL, OP_NEG,
                     OP_MASKED_FILL);
    const Operand *copy = derive(builder, op, source);
    return copy == source ? derive(builder, OP_CLONE, source) : copy;
}

// Broadcast operands are seldom met by chance, and index arithmetic often mishandles them.
static const Operand *main_tensor(Builder *builder, const Need *need) {
    const Operand *self = operand_for(builder, need), *base = self;
    if (!need->writable && chance(builder, 3))
        self = derive(builder, OP_EXPAND, self);
    for (int depth = 0; need->writable && depth < 3 && chance(builder, 22); depth++)
        self = view_of(builder, self);
    builder_require(builder, self == base || operand_meets(builder, self, need));
    return self;
}

typedef struct {
    const Expr *call;
    int count;
} Tuple;

static void define_all(Builder *builder, void *context) {
    const Tuple *tuple = context;
    for (int i = 0; i < tuple->count; i++)
        builder_define(builder, expr_picking(builder->arena, tuple->call, i, tuple->count));
}

// All the items, unpacked, or one of them.
static void define_items(Builder *builder, const Expr *call) {
    enum { MOST_UNPACKED = 5 };
    Tuple tuple = {call, expr_result_count(call)};
    if (!tuple.count)
        tuple.count = builder_tuple_length(builder, call);
    builder_require(builder, tuple.count > 0);
    if (tuple.count > MOST_UNPACKED || !chance(builder, 50) ||
        !builder_attempt(builder, define_all, &tuple))
        builder_define(builder, expr_picking(builder->arena, call, below(builder, tuple.count), 0));
}

void rules_apply(Builder *builder, OpId op, const Operand *preferred) {
    Rule rule = rule_of(op);
    unsigned forms = OPS[op].forms;
    int in_place_rate = builder->swarm.in_place / (OPS[op].group == GROUP_ARRANGE ? 3 : 1);
    bool in_place =
        forms & FORM_ALWAYS_WRITES ||
        (forms & (FORM_IN_PLACE | FORM_IN_PLACE_ARGUMENT) && chance(builder, in_place_rate));
    Need need = need_of(&rule, in_place || forms & FORM_MUTATES);
    const Operand *self = !rule.dtypes ? NULL
                          : preferred && operand_meets(builder, preferred, &need)
                              ? preferred
                              : main_tensor(builder, &need);
    const Expr *call = draw_call(builder, op, in_place, self);
    if (op_is_composite(op))
        builder_note(builder, PROFILE_COMPOSITES);
    if (in_place)
        builder_write(builder, call, self);
    else if (forms & FORM_MUTATES && OPS[op].params[0].kind == PARAM_TENSORS)
        builder_write_list(builder, call);
    else if (call->picks)
        define_items(builder, call);
    else
        builder_define(builder, call);
}
