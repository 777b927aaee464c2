#include "oracles/interpreter/items.h"

#include "oracles/interpreter/write.h"

enum { MOST_INEXACT = 2, MOST_POINTS = 4 };

static Value number_within(Machine *machine, Real x) {
    if (real_is_nan(x) || (real_is_point(x) && !real_is_unsure_zero(x)))
        return (Value){TYPE_FLOAT, .real = x.value};
    if (x.nan)
        machine_give_up(machine, "a Python number may or may not be NaN");
    ARENA_PUSH(machine->arena, machine->intervals, machine->interval_count, x);
    return (Value){TYPE_FLOAT, machine->interval_count, .real = x.value};
}

Value item_of(Machine *machine, const View *view) {
    if (view_count(view) != 1 || (machine->exploring && !dtype_is_integer(view->dtype)))
        machine_reject(machine, "only a tensor of one element gives a number, not %s%s",
                       dtype_name(view->dtype), shape_text(machine->arena, &view->shape));
    Element element = view_load(machine, view, view->offset);
    machine->has_other_items |= !dtype_is_integer(view->dtype);
    if (!dtype_is_float(view->dtype))
        return (Value){view->dtype == DTYPE_BOOL ? TYPE_BOOL : TYPE_INT,
                       .integer = element.integer};
    return number_within(machine, element_cast(machine, element, view->dtype, DTYPE_FLOAT64).real);
}

static bool is_inexact(Value value) {
    return value.type == TYPE_FLOAT && value.count;
}

static bool is_other_number(Value value) {
    return value.type == TYPE_FLOAT || value.type == TYPE_BOOL;
}

static bool holds(Value value, bool (*test)(Value)) {
    for (int i = 0; (value.type == TYPE_LIST || value.type == TYPE_SLICE) && i < value.count; i++)
        if (holds(value.items[i], test))
            return true;
    return test(value);
}

static void check_integers(const Call *call) {
    const OpInfo *info = &OPS[call->expr->op];
    for (int slot = 0; slot < call->expr->count; slot++) {
        ParamKind kind = info->params[slot].kind;
        bool is_integral = kind == PARAM_INT || kind == PARAM_SIZES || kind == PARAM_OPEN_SIZES ||
                           kind == PARAM_INDEX;
        if (is_integral && !expr_is_tuple_syntax(call->expr) &&
            holds(call->args[slot], is_other_number))
            machine_reject(call->machine, "'%s' of %s takes integers, not a float or a bool",
                           info->params[slot].name, info->name);
    }
}

// Python's max(t, 1.0) may give the tensor itself, through which a gradient would flow.
static void check_extreme(const Call *call) {
    const Expr *expr = call->expr, *numbers = expr->children[0];
    if (!call->machine->tape || expr->spelling != SPELL_BUILTIN || numbers->kind != EXPR_LIST)
        return;
    for (int i = 0; i < numbers->count; i++)
        if (expr_is_call(numbers->children[i], OP_ITEM) &&
            numbers->children[i]->spelling == SPELL_SYMBOL)
            machine_give_up(call->machine, "Python's %s chooses among tensors", OPS[expr->op].name);
}

static _Noreturn void give_up_on_use(const Call *call) {
    machine_give_up(call->machine, "%s is given a Python number that is read from an inexact float",
                    OPS[call->expr->op].name);
}

// Whether each element of the result is monotonic in the argument, on either side of zero.
static bool is_monotonic(const Call *call, int slot, Real x) {
    static const char *const NAMES[] = {"add",       "sub",         "mul",    "neg",
                                        "abs",       "lt",          "le",     "gt",
                                        "ge",        "clamp",       "clip",   "clamp_min",
                                        "clamp_max", "masked_fill", "where",  "full",
                                        "full_like", "new_full",    "tensor", "scalar_tensor",
                                        "pad",       "float",       "int",    "bool",
                                        "floor",     "ceil",        "trunc",  "round",
                                        "exp",       "min",         "max"};
    const Expr *expr = call->expr;
    bool is_empty = call->args[0].type == TYPE_TENSOR && !view_count(call->args[0].view);
    if (expr->op == OP_DIV)
        return slot == 0 || is_empty || !real_contains(x, 0);
    if (expr->op == OP_POW || expr_calls(expr, "sqrt") || expr_calls(expr, "log"))
        return slot == 0 && (x.low > 0 || (x.high == 0 && x.low == 0 && expr_calls(expr, "sqrt")));
    for (int i = 0; i < COUNT_OF(NAMES); i++)
        if (expr_calls(expr, NAMES[i]))
            return true;
    return false;
}

static void widen_tensor(Machine *machine, View *result, const View *other) {
    FOR_EACH_INDEX (index, &result->shape) {
        Element a = view_get(machine, result, index), b = view_get(machine, other, index);
        if (!dtype_is_float(result->dtype)) {
            if (a.integer != b.integer)
                give_up_on_jump(machine);
            continue;
        }
        a.real.loose_sign |= !signbit(a.real.value) != !signbit(b.real.value);
        view_set(machine, result, index, (Element){.real = real_hull(a.real, b.real)});
    }
}

static Real interval_of(const Machine *machine, Value number) {
    return is_inexact(number) ? machine->intervals[number.count - 1] : real_exact(number.real);
}

static Value widened(Machine *machine, Value result, Value other) {
    if (result.type == TYPE_TENSOR) {
        widen_tensor(machine, result.view, other.view);
    } else if (result.type == TYPE_FLOAT) {
        Real x = real_hull(interval_of(machine, result), interval_of(machine, other));
        x.loose_sign |= !signbit(result.real) != !signbit(other.real);
        return number_within(machine, x);
    } else if (result.integer != other.integer) {
        give_up_on_jump(machine);
    }
    return result;
}

// The call at the ends of each interval from `slot` on, and at both zeros if they lie within.
static Value over_intervals(Call call, int slot, Value (*apply)(Call *)) {
    while (slot < call.expr->count && !is_inexact(call.args[slot]))
        slot++;
    if (slot == call.expr->count)
        return apply(&call);
    Real x = interval_of(call.machine, call.args[slot]);
    if (!is_monotonic(&call, slot, x))
        give_up_on_use(&call);
    call.args[slot].count = 0;
    Value result = over_intervals(call, slot + 1, apply);
    const double points[MOST_POINTS] = {x.low, x.high, 0.0, -0.0};
    for (int i = 0; i < (real_contains(x, 0) ? MOST_POINTS : 2); i++) {
        call.args[slot].real = points[i];
        result = widened(call.machine, result, over_intervals(call, slot + 1, apply));
    }
    return result;
}

// A call that only stores the number gets it as a tensor.
static Value stored(Call call, int slot, Value (*apply)(Call *)) {
    Machine *machine = call.machine;
    DType dtype = call.args[!slot].view->dtype;
    Element number = {.real = interval_of(machine, call.args[slot])};
    call.args[slot] = value_of_view(
        view_of_element(machine, dtype, element_of_item(machine, number, DTYPE_FLOAT64, dtype)));
    return apply(&call);
}

static Value written(Call call, Value (*apply)(Call *)) {
    Expr plain = *call.expr;
    plain.in_place = false;
    call.expr = &plain;
    View *target = call.args[0].view, *result = over_intervals(call, 0, apply).view;
    for (int slot = 1; slot < plain.count; slot++)
        if (call.args[slot].type == TYPE_TENSOR)
            write_check_source(call.machine, target, call.args[slot].view, true);
    if (!shape_equal(&result->shape, &target->shape) ||
        kind_of(result->dtype) > kind_of(target->dtype))
        machine_reject(call.machine, "the result cannot be written in place");
    write_copy(call.machine, target, result);
    return call.args[0];
}

Value items_apply(Call *call, Value (*apply)(Call *)) {
    Machine *machine = call->machine;
    const Expr *expr = call->expr;
    if (!machine->has_other_items)
        return apply(call);
    check_integers(call);
    check_extreme(call);
    int count = 0;
    for (int slot = 0; slot < expr->count; slot++) {
        count += is_inexact(call->args[slot]);
        if (!is_inexact(call->args[slot]) && holds(call->args[slot], is_inexact))
            give_up_on_use(call);
    }
    if (!count)
        return apply(call);
    // A tape and a log of samples each expect one evaluation of a call.
    if (count > MOST_INEXACT || machine->tape || machine->sampling)
        give_up_on_use(call);
    if (expr->op == OP_FILL || expr->op == OP_SETITEM)
        return stored(*call, expr->op == OP_FILL, apply);
    return expr->in_place ? written(*call, apply) : over_intervals(*call, 0, apply);
}
