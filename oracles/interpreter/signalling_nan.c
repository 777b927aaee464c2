#include "oracles/interpreter/signalling_nan.h"

#include "oracles/interpreter/view.h"

static bool may_drop_nan(OpId op) {
    const char *name = OPS[op].name;
    return op == OP_POW ||
           (op_is_composite(op) &&
            (word_is(name, "fmax") || word_is(name, "fmin") || word_is(name, "hypot")));
}

// Reads every NaN, so that a signalling one is noted.
static bool has_nan(Machine *machine, const Value *operand) {
    if (operand->type == TYPE_FLOAT)
        return isnan(operand->real);
    const View *view = operand->type == TYPE_TENSOR ? operand->view : NULL;
    if (!view || !dtype_is_float(view->dtype))
        return false;
    bool found = false;
    FOR_EACH_INDEX (index, &view->shape)
        if (isnan(dtype_load_float(view->dtype, view->storage->data, view_at(view, index))))
            found |= isnan(view_get(machine, view, index).real.value) != 0;
    return found;
}

void signalling_nan_check(const Call *call) {
    if (!may_drop_nan(call->expr->op))
        return;
    Machine *machine = call->machine;
    bool in_first = has_nan(machine, &call->args[0]), in_second = has_nan(machine, &call->args[1]);
    if ((in_first || in_second) && machine->has_signalling_nan)
        machine_give_up(machine, "%s may or may not take a signalling NaN for a quiet one",
                        OPS[call->expr->op].name);
}
