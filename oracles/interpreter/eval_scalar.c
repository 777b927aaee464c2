// Run-time integers, and Python's own arithmetic on numbers.
#include <math.h>

#include "oracles/interpreter/evaluators.h"
#include "oracles/interpreter/integers.h"
#include "oracles/interpreter/items.h"

static Value integer_value(int64_t integer) {
    return (Value){TYPE_INT, .integer = integer};
}

static Value sizes_of(Machine *machine, const View *view) {
    Value list = {TYPE_LIST, view->shape.rank,
                  .items = ARENA_ARRAY(machine->arena, Value, view->shape.rank)};
    for (int axis = 0; axis < list.count; axis++)
        list.items[axis] = integer_value(view->shape.dims[axis]);
    return list;
}

static double python_remainder(double a, double b) {
    double rest = fmod(a, b);
    return rest == 0 ? copysign(0, b) : (rest < 0) != (b < 0) ? rest + b : rest;
}

static double python_floor_divide(double a, double b) {
    double rest = fmod(a, b);
    double quotient = round((a - rest) / b) - (rest != 0 && (rest < 0) != (b < 0));
    return quotient == 0 ? copysign(0, a / b) : quotient;
}

static double python_power(Machine *machine, double a, double b) {
    double result = pow(a, b);
    if (isfinite(a) && isfinite(b) && !isfinite(result))
        machine_reject(machine, "Python has no float for %g ** %g", a, b);
    return result;
}

static double float_arithmetic(Machine *machine, OpId op, double a, double b) {
    if (b == 0 && (op == OP_DIV || op == OP_FLOOR_DIVIDE || op == OP_REMAINDER))
        machine_give_up(machine, "a Python number is divided by zero");
    switch (op) {
    case OP_NEG:
        return -a;
    case OP_ADD:
        return a + b;
    case OP_SUB:
        return a - b;
    case OP_MUL:
        return a * b;
    case OP_DIV:
        return a / b;
    case OP_FLOOR_DIVIDE:
        return python_floor_divide(a, b);
    case OP_REMAINDER:
        return python_remainder(a, b);
    default:
        return python_power(machine, a, b);
    }
}

static bool python_compare(OpId op, Value a, Value b) {
    if (a.type != TYPE_FLOAT && b.type != TYPE_FLOAT)
        return comparison_holds(op, (a.integer > b.integer) - (a.integer < b.integer));
    long double left = a.type == TYPE_FLOAT ? (long double)a.real : (long double)a.integer;
    long double right = b.type == TYPE_FLOAT ? (long double)b.real : (long double)b.integer;
    return isunordered(left, right) ? op == OP_NE
                                    : comparison_holds(op, (left > right) - (left < right));
}

static int64_t integer_arithmetic(Machine *machine, OpId op, int64_t a, int64_t b) {
    if (op == OP_BITWISE_NOT)
        return ~a;
    if (op == OP_NEG)
        return integer_binary(machine, OP_SUB, DTYPE_INT64, 0, a);
    if (op == OP_POW && b < 0)
        machine_reject(machine, "a computed negative exponent turns an integer into a float");
    return integer_binary(machine, op, DTYPE_INT64, a, b);
}

// A function of `math`, as the operator of that name computes it in float64.
static double python_function(const Call *call) {
    Expr on_tensors = *call->expr;
    on_tensors.spelling = SPELL_FUNCTION;
    Call wide = *call;
    wide.expr = &on_tensors;
    for (int i = 0; i < 2 && is_given(wide.args[i]); i++) {
        Element number = {.real = real_exact(scalar_real(wide.args[i]))};
        wide.args[i] = value_of_view(view_of_element(call->machine, DTYPE_FLOAT64, number));
    }
    const View *result = evaluate_elementwise(&wide);
    return dtype_load_float(DTYPE_FLOAT64, result->storage->data, 0);
}

Value evaluate_scalar_call(Call *call) {
    Machine *machine = call->machine;
    Value a = call->args[0], b = call->expr->count > 1 ? call->args[1] : integer_value(0);
    OpId op = call->expr->op;
    Type type = expr_type_in_run(call->expr, a.type, b.type);
    switch (op) {
    case OP_SIZE:
        return integer_value(
            a.view->shape.dims[existing_axis_of(machine, b.integer, a.view->shape.rank)]);
    case OP_SHAPE:
        return sizes_of(machine, a.view);
    case OP_NUMEL:
        return integer_value(view_count(a.view));
    case OP_ITEM:
        return item_of(machine, a.view);
    case OP_DOUBLE:
        return (Value){TYPE_FLOAT, .real = scalar_real(a)};
    case OP_LONG:
        if (a.type == TYPE_FLOAT)
            a.real = trunc(a.real);
        return integer_value(element_of_scalar(machine, a, DTYPE_INT64).integer);
    default:
        break;
    }
    if (!OP_SYMBOLS[op].symbol && type == TYPE_FLOAT)
        return (Value){type, .real = python_function(call)};
    if (!OP_SYMBOLS[op].symbol)
        return integer_value((a.integer < b.integer) == (op == OP_MINIMUM) ? a.integer : b.integer);
    if (OP_SYMBOLS[op].level == LEVEL_COMPARISON)
        return (Value){TYPE_BOOL, .integer = python_compare(op, a, b)};
    if (type == TYPE_FLOAT && op_works_on_bits(op))
        machine_reject(machine, "a float has no bitwise operators");
    if (type == TYPE_FLOAT)
        return (Value){type, .real = float_arithmetic(machine, op, scalar_real(a), scalar_real(b))};
    return (Value){type, .integer = integer_arithmetic(machine, op, a.integer, b.integer)};
}
