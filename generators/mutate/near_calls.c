#include "generators/mutate/near_calls.h"

#include <math.h>

#include "generators/generate/calls.h"
#include "generators/generate/inputs.h"
#include "generators/reduce/draft.h"

static const Param *param_of(const Expr *call, int slot) {
    return &OPS[call->op].params[slot];
}

const Expr *call_in_place_of(Builder *builder, const Expr *call, OpId op,
                             const Expr *const *arguments) {
    const Expr *other = call_of(builder, op, call->in_place, arguments);
    builder_require(builder, expr_gives_tuple(other) == expr_gives_tuple(call));
    return call->picks ? expr_picking(builder->arena, other, call->result, call->unpacked)
                       : expr_whole(builder->arena, other);
}

// A spelling, and above all an overload of ATen, may take only arguments of the old type.
const Expr *call_with(Builder *builder, const Expr *call, int slot, const Expr *value) {
    const Expr *old = call->children[slot], *arguments[MAX_PARAMS] = {0};
    if (old && value && old->type == value->type)
        return expr_with_child(builder->arena, call, slot, value);
    for (int i = 0; i < call->count; i++)
        arguments[i] = i == slot ? value : call->children[i];
    return call_in_place_of(builder, call, call->op, arguments);
}

static const Operand *main_operand(Builder *builder, const Expr *call) {
    const Expr *base = expr_base(call);
    builder_require(builder, base);
    return builder->variables[base->variable];
}

bool is_axis(const Expr *call, int slot) {
    const Param *param = param_of(call, slot);
    return (param->kind == PARAM_CONSTANT || param->kind == PARAM_DIMS) &&
           (strstr(param->name, "dim") || strstr(param->name, "axis") ||
            word_is(param->name, "source") || word_is(param->name, "destination"));
}

static const Expr *other_axis(Builder *builder, const Expr *old, int rank) {
    builder_require(builder, rank > 1);
    if (!old || old->kind != EXPR_LITERAL)
        return dim_literal(builder, below(builder, rank), rank);
    int axis = (int)(old->integer % rank) + rank + 1 + below(builder, rank - 1);
    return dim_literal(builder, axis % rank, rank);
}

static const Expr *with_items_swapped(Builder *builder, const Expr *list) {
    int one = below(builder, list->count);
    int other = (one + 1 + below(builder, list->count - 1)) % list->count;
    return expr_with_child(builder->arena,
                           expr_with_child(builder->arena, list, one, list->children[other]), other,
                           list->children[one]);
}

const Expr *change_axis(Builder *builder, const Expr *call, int slot) {
    const Expr *old = call->children[slot];
    int rank = main_operand(builder, call)->form.rank;
    rank += call->op == OP_UNSQUEEZE || call->op == OP_STACK;
    if (old && param_of(call, slot)->optional && chance(builder, 8))
        return call_with(builder, call, slot, NULL);
    if (param_of(call, slot)->kind == PARAM_CONSTANT)
        return call_with(builder, call, slot, other_axis(builder, old, rank));
    if (!old || old->kind != EXPR_LIST || old->count == 0 ||
        (old->count < rank && chance(builder, 20)))
        return call_with(builder, call, slot,
                         dim_list(builder, 1 + draw_axis(builder, rank), rank));
    if (call->op == OP_PERMUTE && old->count > 1)
        return call_with(builder, call, slot, with_items_swapped(builder, old));
    int item = below(builder, old->count);
    return call_with(builder, call, slot,
                     old->count == rank && rank > 1
                         ? list_without(builder->arena, old, item, 1)
                         : expr_with_child(builder->arena, old, item,
                                           other_axis(builder, old->children[item], rank)));
}

bool is_keepdim(const Expr *call, int slot) {
    return word_is(param_of(call, slot)->name, "keepdim");
}

bool is_option(const Expr *call, int slot) {
    const Param *param = param_of(call, slot);
    bool is_word = param->kind == PARAM_WORD && param->choices;
    bool is_value = param->kind == PARAM_SCALAR || param->kind == PARAM_CONSTANT ||
                    param->kind == PARAM_INT || param->kind == PARAM_OPERAND;
    return param->kind == PARAM_FLAG || is_word ||
           (param->optional && !is_axis(call, slot) && (is_value || call->children[slot]));
}

static const Expr *draw_option(Builder *builder, const Param *param, const Expr *old) {
    Arena *arena = builder->arena;
    if (param->kind == PARAM_FLAG)
        return expr_bool(arena, old ? !old->integer : chance(builder, 85));
    if (param->kind == PARAM_WORD && param->choices) {
        int count = 1;
        while (param->choices[count])
            count++;
        return expr_word(arena, param->choices[below(builder, count)]);
    }
    if (old)
        return NULL;
    bool takes_float = param->kind == PARAM_SCALAR || param->kind == PARAM_OPERAND;
    return takes_float && chance(builder, 40)
               ? expr_float(arena, ONE_OF(builder, double, 0.5, 0.5, 2, -1.5, 0))
               : expr_int(arena, ONE_OF(builder, int, 0, 1, 2, 2, 3, -1));
}

const Expr *change_option(Builder *builder, const Expr *call, int slot) {
    return call_with(builder, call, slot,
                     draw_option(builder, param_of(call, slot), call->children[slot]));
}

bool is_number(const Expr *call, int slot) {
    ParamKind kind = param_of(call, slot)->kind;
    return (kind == PARAM_OPERAND || kind == PARAM_SCALAR) && call->children[slot] &&
           type_is_scalar(call->children[slot]->type);
}

static const Expr *other_integer(Builder *builder, int64_t old) {
    if (chance(builder, 15))
        return int_literal(builder, ONE_OF(builder, int64_t, 256, 65537, (1 << 24) + 1, INT32_MAX,
                                           -2000000000, (INT64_C(1) << 32) + 1));
    old = dtype_holds(DTYPE_INT32, old) ? old : 2;
    return int_literal(builder, ONE_OF(builder, int64_t, 0, 1, -1, 2, -old, old + 1, old - 1));
}

// Some are near enough to pass a loose test for the old value, and still show in the result.
static const Expr *other_float(Builder *builder, double old) {
    double value =
        chance(builder, 15)
            ? ONE_OF(builder, double, INFINITY, -INFINITY, 1e30, -1e9, -1e4, 1e-30, -0.0)
        : chance(builder, 40) || !isfinite(old) || old == 0
            ? ONE_OF(builder, double, 0, 1, -1, 0.5, 2, 3, 0x1p-10)
            : old * ONE_OF(builder, double, -1, -1, 2, 0.5, 1.25, 1.0078125, 0.9990234375);
    return expr_float(builder->arena, value);
}

static double value_of(const Expr *number) {
    return number->kind != EXPR_LITERAL ? 2
           : number->type == TYPE_FLOAT ? number->real
                                        : (double)number->integer;
}

const Expr *change_number(Builder *builder, const Expr *call, int slot) {
    const Expr *old = call->children[slot];
    double value = value_of(old);
    bool is_float = old->type == TYPE_FLOAT, is_modest = fabs(value) < INT32_MAX;
    const Expr *number;
    if (is_modest && value == floor(value) && chance(builder, 20))
        number =
            is_float ? int_literal(builder, (int64_t)value) : expr_float(builder->arena, value);
    else if (is_float || chance(builder, 20))
        number = other_float(builder, value);
    else
        number = other_integer(builder, is_modest ? (int64_t)value : 2);
    return call_with(builder, call, slot, number);
}

static bool has_integer(const Expr *expr) {
    for (int i = 0; expr && expr->kind != EXPR_CALL && i < expr->count; i++)
        if (has_integer(expr->children[i]))
            return true;
    return expr && (expr->type == TYPE_INT || expr->kind == EXPR_SLICE);
}

bool holds_integer(const Expr *call, int slot) {
    return !is_axis(call, slot) && !is_number(call, slot) && has_integer(call->children[slot]);
}

static const Expr *nudged(Builder *builder, const Expr *old) {
    if (old && old->kind == EXPR_SLICE) {
        int slot = ONE_OF(builder, int, 0, 0, 1, 1, 2);
        return expr_with_child(builder->arena, old, slot, nudged(builder, old->children[slot]));
    }
    if (old && old->kind == EXPR_LIST) {
        if (old->count > 1 && chance(builder, 30))
            return with_items_swapped(builder, old);
        int item = below(builder, old->count);
        while (!has_integer(old->children[item]))
            item = (item + 1) % old->count;
        return expr_with_child(builder->arena, old, item, nudged(builder, old->children[item]));
    }
    int64_t value = old && old->kind == EXPR_LITERAL && old->type == TYPE_INT &&
                            dtype_holds(DTYPE_INT32, old->integer)
                        ? old->integer
                        : 1;
    return int_literal(builder, ONE_OF(builder, int64_t, value + 1, value + 1, value - 1, value - 1,
                                       0, 1, -1, -value, value + 9, -value - 9));
}

const Expr *change_integer(Builder *builder, const Expr *call, int slot) {
    return call_with(builder, call, slot, nudged(builder, call->children[slot]));
}

bool is_written(const Expr *call, int slot) {
    return (call->in_place && slot == call_target(call)) || OPS[call->op].forms & FORM_MUTATES;
}

bool is_scalar_or_tensor(const Expr *call, int slot) {
    return param_of(call, slot)->kind == PARAM_OPERAND && call->children[slot] && slot > 0 &&
           !is_written(call, slot);
}

// One element, of a rank that may exceed the other operand's.
static const Expr *constant_of(Builder *builder, const Operand *beside, double value) {
    DType dtype = chance(builder, 85) ? beside->dtype : draw_any_dtype(builder, NUMBERS);
    Input input = {.rank = ONE_OF(builder, int, 0, 0, 1, beside->form.rank + 1), .constant = true};
    builder_require(builder, input.rank <= MAX_GENERATED_RANK);
    Shape shape = {input.rank, {1, 1, 1, 1, 1}};
    Tensor *data = ARENA_ARRAY(builder->arena, Tensor, builder->swarm.runs);
    data[0] = tensor_new(builder->arena, dtype, &shape);
    element_set(&data[0], 0, value);
    for (int run = 1; run < builder->swarm.runs; run++)
        data[run] = data[0];
    return input_adopted(builder, input, data)->expr;
}

const Expr *change_scalar_or_tensor(Builder *builder, const Expr *call, int slot) {
    const Expr *old = call->children[slot];
    const Operand *beside = main_operand(builder, call);
    if (old->type != TYPE_TENSOR)
        return call_with(builder, call, slot, constant_of(builder, beside, value_of(old)));
    builder_require(builder, call->children[0] && call->children[0]->type == TYPE_TENSOR);
    return call_with(builder, call, slot,
                     chance(builder, 50) ? int_literal(builder, below(builder, 4) - 1)
                                         : draw_literal(builder, beside->dtype, ROLE_DATA));
}

static bool takes(const Expr *call, int slot, const Expr *value) {
    ParamKind kind = param_of(call, slot)->kind;
    return call->children[slot] && !is_written(call, slot) &&
           (kind == PARAM_OPERAND || (kind == PARAM_TENSOR && value->type == TYPE_TENSOR));
}

// The next argument that could trade places with this one, or 0.
static int rival_of(const Expr *call, int slot) {
    for (int other = slot + 1; call->children[slot] && other < call->count; other++)
        if (takes(call, other, call->children[slot]) && takes(call, slot, call->children[other]))
            return other;
    return 0;
}

bool is_tensor_list(const Expr *call, int slot) {
    const Expr *list = call->children[slot];
    return param_of(call, slot)->kind == PARAM_TENSORS && list && list->kind == EXPR_LIST &&
           list->count > 0 && !is_written(call, slot);
}

bool has_rival(const Expr *call, int slot) {
    return rival_of(call, slot) || (is_tensor_list(call, slot) && call->children[slot]->count > 1);
}

const Expr *change_order(Builder *builder, const Expr *call, int slot) {
    int rival = rival_of(call, slot);
    if (!rival)
        return call_with(builder, call, slot, with_items_swapped(builder, call->children[slot]));
    const Expr *arguments[MAX_PARAMS] = {0};
    for (int i = 0; i < call->count; i++)
        arguments[i] = call->children[i == slot ? rival : i == rival ? slot : i];
    return call_in_place_of(builder, call, call->op, arguments);
}

bool is_dtype_argument(const Expr *call, int slot) {
    return param_of(call, slot)->kind == PARAM_DTYPE;
}

const Expr *change_dtype_argument(Builder *builder, const Expr *call, int slot) {
    DType dtype = draw_any_dtype(builder, ALL_DTYPES);
    return call_with(builder, call, slot, expr_dtype(builder->arena, dtype));
}
