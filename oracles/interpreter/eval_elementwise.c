// Arithmetic and logic on tensors: promotion, PyTorch's refusals, and broadcasting.
// pointwise.c has the arithmetic itself.
#include <math.h>

#include "oracles/floats/functions.h"
#include "oracles/interpreter/evaluators.h"
#include "oracles/interpreter/pointwise.h"

enum { MAX_OPERANDS = 3 };

typedef enum {
    FOR_ANY,
    FOR_NUMBERS, // not bool
    FOR_BITS,    // not floats
    FOR_INTEGERS,
    MAKES_FLOAT, // computes bool and integers in float32
} Domain;

static const Domain DOMAINS[PRIMITIVE_COUNT] = {
    [OP_SUB] = FOR_NUMBERS,
    [OP_DIV] = FOR_NUMBERS,
    [OP_FLOOR_DIVIDE] = FOR_NUMBERS,
    [OP_REMAINDER] = FOR_NUMBERS,
    [OP_NEG] = FOR_NUMBERS,
    [OP_ABS] = FOR_NUMBERS,
    [OP_FLOOR] = FOR_NUMBERS,
    [OP_CEIL] = FOR_NUMBERS,
    [OP_TRUNC] = FOR_NUMBERS,
    [OP_ROUND] = FOR_NUMBERS,
    [OP_RELU] = FOR_NUMBERS,
    [OP_RECIPROCAL] = MAKES_FLOAT,
    [OP_FMOD] = FOR_NUMBERS,
    [OP_ATAN2] = MAKES_FLOAT,
    [OP_COPYSIGN] = MAKES_FLOAT,
    [OP_BITWISE_LEFT_SHIFT] = FOR_INTEGERS,
    [OP_BITWISE_RIGHT_SHIFT] = FOR_INTEGERS,
    [OP_BITWISE_AND] = FOR_BITS,
    [OP_BITWISE_OR] = FOR_BITS,
    [OP_BITWISE_XOR] = FOR_BITS,
    [OP_BITWISE_NOT] = FOR_BITS,
};

typedef struct {
    Call *call;
    Pointwise how;
    int count;
    Value operands[MAX_OPERANDS];
} Plan;

static bool is_tensor(Value value) {
    return value.type == TYPE_TENSOR;
}

static DType dtype_of(Value value) {
    return is_tensor(value) ? value.view->dtype : scalar_dtype(value);
}

static void take_operands(Plan *plan) {
    const OpInfo *info = &OPS[plan->how.op];
    while (plan->count < info->param_count && !info->params[plan->count].keyword_only) {
        plan->operands[plan->count] = plan->call->args[plan->count];
        plan->count++;
    }
}

// Beside a scalar bound, PyTorch reads a rank-0 bound as a scalar too.
static DType clamp_dtype(const Plan *plan) {
    Value operands[] = {plan->operands[0], plan->operands[1], plan->operands[2]};
    bool both = is_given(operands[1]) && is_given(operands[2]);
    if (!is_given(operands[1]) && !is_given(operands[2]))
        machine_reject(plan->how.machine, "clamp needs min or max");
    if (both && is_tensor(operands[1]) != is_tensor(operands[2])) {
        Value *bound = &operands[is_tensor(operands[1]) ? 1 : 2];
        if (bound->view->shape.rank > 0)
            machine_reject(plan->how.machine, "clamp takes two tensors or two numbers as bounds");
        static const Type TYPES[] = {TYPE_BOOL, TYPE_INT, TYPE_FLOAT};
        const View *view = bound->view;
        *bound = (Value){TYPES[kind_of(view->dtype)]};
        element_of_item(plan->how.machine, view_load(plan->how.machine, view, view->offset),
                        view->dtype, promote_values(operands, MAX_OPERANDS));
    }
    DType dtype = promote_values(operands, MAX_OPERANDS);
    if (dtype == DTYPE_BOOL && (both || !(is_tensor(operands[1]) || is_tensor(operands[2]))))
        reject_dtype(plan->call, dtype);
    return dtype;
}

static void choose_dtype(Plan *plan) {
    Pointwise *how = &plan->how;
    Domain domain =
        how->true_division || is_real_function(how->op) ? MAKES_FLOAT : DOMAINS[how->op];
    DType dtype =
        how->op == OP_CLAMP ? clamp_dtype(plan) : promote_values(plan->operands, plan->count);
    if ((domain == FOR_NUMBERS && dtype == DTYPE_BOOL) ||
        (domain == FOR_BITS && dtype_is_float(dtype)) ||
        (domain == FOR_INTEGERS && !dtype_is_integer(dtype)))
        reject_dtype(plan->call, dtype);
    how->dtype = domain == MAKES_FLOAT && !dtype_is_float(dtype) ? DTYPE_FLOAT32 : dtype;
}

static void take_alpha(Plan *plan, Value alpha) {
    Pointwise *how = &plan->how;
    if (!is_given(alpha))
        return;
    if ((alpha.type == TYPE_BOOL && how->dtype != DTYPE_BOOL) ||
        (alpha.type == TYPE_FLOAT && !dtype_is_float(how->dtype)))
        machine_reject(how->machine, "this alpha does not suit %s", dtype_name(how->dtype));
    // PyTorch subtracts by adding with the opposite alpha.
    if (how->op == OP_SUB && how->dtype != DTYPE_UINT8 && dtype_is_integer(how->dtype) &&
        alpha.integer == DTYPES[how->dtype].min)
        machine_give_up(how->machine, "the opposite of alpha does not fit %s",
                        dtype_name(how->dtype));
    how->has_alpha = true;
    plan->operands[plan->count++] = alpha;
}

static void check_power(const Plan *plan) {
    Value exponent = plan->operands[1];
    if (plan->how.dtype == DTYPE_BOOL && is_tensor(exponent))
        reject_dtype(plan->call, DTYPE_BOOL);
    if (!dtype_is_float(plan->how.dtype) && exponent.type == TYPE_INT && exponent.integer < 0)
        machine_reject(plan->how.machine, "an integer tensor cannot take a negative power");
}

static void check_operator(Plan *plan) {
    Pointwise *how = &plan->how;
    const Value *args = plan->call->args;
    OpId op = plan->call->expr->op;
    bool takes_two_scalars = op >= OP_ADD && op <= OP_FLOOR_DIVIDE;
    if (!is_tensor(args[0]) && !is_tensor(args[1]) && !takes_two_scalars)
        machine_reject(how->machine, "%s needs a tensor", OPS[op].name);
    if (op == OP_SUB && (dtype_of(args[0]) == DTYPE_BOOL || dtype_of(args[1]) == DTYPE_BOOL))
        reject_dtype(plan->call, DTYPE_BOOL);
    if (op == OP_ADD || op == OP_SUB)
        take_alpha(plan, args[2]);
    if (op == OP_POW)
        check_power(plan);
    how->scalar_exponent = op == OP_POW && !is_tensor(args[1]);
    if (op == OP_ROUND && is_given(args[1]) && !dtype_is_float(how->dtype))
        reject_dtype(plan->call, how->dtype);
    if (op == OP_ROUND)
        how->decimals = integer_or(args[1], 0);
}

// A missing bound of clamp is the end of the dtype's range.
static Element open_bound(DType dtype, bool upper) {
    if (dtype_is_float(dtype))
        return (Element){.real = real_exact(upper ? INFINITY : -INFINITY)};
    return (Element){upper ? DTYPES[dtype].max : DTYPES[dtype].min};
}

static View *operand_view(const Plan *plan, int position) {
    const Pointwise *how = &plan->how;
    Value value = plan->operands[position];
    if (is_tensor(value) || pointwise_gives_bool(how->op) ||
        (how->op == OP_CLAMP && is_given(value)))
        return stored_operand(how->machine, value, how->dtype);
    return view_of_element(how->machine, how->dtype,
                           is_given(value)
                               ? element_of_scalar_operand(how->machine, value, how->dtype)
                               : open_bound(how->dtype, position == 2));
}

static View *apply(const Plan *plan) {
    const Pointwise *how = &plan->how;
    Machine *machine = how->machine;
    View *operands[MAX_OPERANDS], wide[MAX_OPERANDS];
    Shape shape = {0};
    for (int i = 0; i < plan->count; i++) {
        operands[i] = operand_view(plan, i);
        shape = shape_broadcast(machine, &shape, &operands[i]->shape);
    }
    for (int i = 0; i < plan->count; i++)
        wide[i] = view_broadcast(machine, operands[i], &shape);
    DType dtype = pointwise_gives_bool(how->op) ? DTYPE_BOOL : how->dtype;
    View *result = view_fresh_following(machine, dtype, &shape, operands, plan->count);
    Element elements[MAX_OPERANDS] = {{.real = {0}}, {.real = {0}}, {.real = {0}}};
    FOR_EACH_INDEX (index, &shape) {
        for (int i = 0; i < plan->count; i++)
            elements[i] = element_cast(machine, view_get(machine, &wide[i], index), wide[i].dtype,
                                       how->dtype);
        view_set(machine, result, index, pointwise_apply(how, elements));
    }
    return result;
}

View *evaluate_elementwise(Call *call) {
    Plan plan = {call, {call->machine, call->expr->op}};
    take_operands(&plan);
    if (plan.how.op == OP_DIV) {
        Value mode = call->args[2];
        plan.how.true_division = !is_given(mode);
        plan.how.op = is_given(mode) && word_is(mode.word, "floor") ? OP_FLOOR_DIVIDE : OP_DIV;
    }
    choose_dtype(&plan);
    check_operator(&plan);
    View *result = apply(&plan);
    if (plan.how.op == OP_POW && !is_tensor(call->args[0]))
        view_doubt_layout(result, call->args[1].view);
    return result;
}
