#include "oracles/interpreter/operator.h"

#include "corpus/library/expand.h"
#include "corpus/library/tape.h"
#include "oracles/interpreter/evaluators.h"
#include "oracles/interpreter/host.h"
#include "oracles/interpreter/signalling_nan.h"
#include "oracles/interpreter/write.h"

static Datum apply_for_body(Host *host, const Expr *expr, const Datum *arguments) {
    Machine *machine = machine_of(host);
    Call call = {machine, expr};
    for (int i = 0; i < MAX_PARAMS; i++)
        call.args[i] = i < expr->count ? value_of_datum(machine, arguments[i]) : (Value){TYPE_NONE};
    for (int i = 0; machine->narrows_body && i < expr->count; i++)
        if (call.args[i].type == TYPE_DTYPE && call.args[i].dtype == DTYPE_FLOAT64)
            call.args[i].dtype = DTYPE_FLOAT32;
    return datum_of_value(machine, operator_apply(&call));
}

static bool shares_storage(const Value *values, int count, const View *view) {
    for (int i = 0; i < count; i++)
        if (values[i].type == TYPE_LIST
                ? shares_storage(values[i].items, values[i].count, view)
                : values[i].type == TYPE_TENSOR && values[i].view->storage == view->storage)
            return true;
    return false;
}

static void doubt_layout(View *result, const Value *operands, int count) {
    for (int i = 0; i < count; i++) {
        if (operands[i].type == TYPE_LIST)
            doubt_layout(result, operands[i].items, operands[i].count);
        else if (operands[i].type == TYPE_TENSOR)
            view_doubt_layout(result, operands[i].view);
    }
}

// PyTorch has a kernel where the library has a body, so the result is a tensor of its own.
static Value own_result(const Call *call, Value result, bool in_tuple) {
    Machine *machine = call->machine;
    for (int i = 0; result.type == TYPE_LIST && i < result.count; i++)
        result.items[i] = own_result(call, result.items[i], true);
    if (result.type != TYPE_TENSOR)
        return result;
    View *view = result.view;
    bool is_own = !in_tuple && !view->expanded && view->offset == 0 && view->shape.rank < 4 &&
                  view_is_contiguous(view) && view->storage->length == view_count(view) &&
                  !shares_storage(call->args, call->expr->count, view);
    view = is_own ? view_alias(machine, view) : view_clone_contiguous(machine, view);
    if (machine->tape)
        tape_note_copy(machine->tape, datum_of_view(result.view), datum_of_view(view));
    view->layout_unknown = OPS[call->expr->op].forms & FORM_LOOSE_LAYOUT;
    doubt_layout(view, call->args, call->expr->count);
    return value_of_view(view);
}

static void measure_vagueness(Machine *machine, Value value) {
    for (int i = 0; value.type == TYPE_LIST && i < value.count; i++)
        measure_vagueness(machine, value.items[i]);
    const View *view = value.type == TYPE_TENSOR ? value.view : NULL;
    if (!view || !view->storage->marks)
        return;
    FOR_EACH_INDEX (index, &view->shape)
        if (view->storage->width == (int64_t)dtype_size(view->dtype) &&
            view->storage->marks[view_at(view, index)] == 1 + view->dtype)
            machine->vagueness = fmax(
                machine->vagueness, vagueness_of(view->dtype, view_get(machine, view, index).real));
}

static Value evaluate_composite(Call *call) {
    Machine *machine = call->machine;
    const OpInfo *info = &OPS[call->expr->op];
    bool keeps_results = info->forms & (FORM_VIEWS | FORM_ALWAYS_WRITES);
    Datum arguments[MAX_PARAMS];
    for (int i = 0; i < info->param_count; i++) {
        Value value = call->args[i];
        // What the body notes on the object, as a cast does, is no business of the program's.
        arguments[i] = value.type == TYPE_TENSOR && !keeps_results
                           ? alias_of(machine, datum_of_view(value.view))
                           : datum_of_value(machine, value);
    }
    const char *outer = machine->composite;
    double vagueness = machine->vagueness;
    machine->composite = outer ? outer : info->name;
    ReferenceHost host = reference_host(machine, apply_for_body);
    Value result = value_of_datum(machine, expand_composite(&host.host, call->expr->op, arguments));
    if (machine->narrowed && !outer && result.type == TYPE_TENSOR &&
        result.view->dtype == DTYPE_FLOAT64) {
        ++*machine->narrowed;
        machine->narrows_body = true;
        result = value_of_datum(machine, expand_composite(&host.host, call->expr->op, arguments));
        machine->narrows_body = false;
    }
    machine->composite = outer;
    // A loose layout is that of a kernel, even if the operator is a view for other arguments.
    bool is_computed = info->forms & FORM_LOOSE_LAYOUT && result.type == TYPE_TENSOR &&
                       !shares_storage(call->args, call->expr->count, result.view);
    if (!keeps_results || is_computed)
        result = own_result(call, result, false);
    // Only the result counts: an interval on the way may be wide, and never be chosen.
    if (!outer && machine->exploring && machine->vagueness > vagueness &&
        !(info->forms & FORM_MUTATES)) {
        machine->vagueness = vagueness;
        measure_vagueness(machine, result);
    }
    return result;
}

static View *evaluate_composite_tensor(Call *call) {
    return evaluate_composite(call).view;
}

static Value evaluate_tuple(Call *call, Evaluator *evaluator) {
    Value tuple = {TYPE_LIST, OPS[call->expr->op].result_count};
    tuple.items = ARENA_ARRAY(call->machine->arena, Value, tuple.count);
    for (call->result = 0; call->result < tuple.count; call->result++)
        tuple.items[call->result] = value_of_view(evaluator(call));
    return tuple;
}

// A product reads each element of a factor many times, also after it has begun to write.
static Value evaluate_composite_in_place(Call *call) {
    for (int i = 1; OPS[call->expr->op].group == GROUP_LINEAR && i < call->expr->count; i++)
        if (call->args[i].type == TYPE_TENSOR)
            write_check_source(call->machine, call->args[0].view, call->args[i].view, false);
    return value_of_view(write_in_place(call, evaluate_composite_tensor));
}

static Value evaluate_call(Call *call) {
    OpId op = call->expr->op;
    const OpInfo *info = &OPS[op];
    bool derived = call->expr->in_place && !(info->forms & FORM_ALWAYS_WRITES);
    signalling_nan_check(call);
    if (op_is_composite(op))
        return derived ? evaluate_composite_in_place(call) : evaluate_composite(call);
    if (call->expr->type != TYPE_TENSOR && !info->result_count)
        return evaluate_scalar_call(call);
    Evaluator *evaluator = evaluator_of(op);
    if (!evaluator)
        bug("the reference has no %s", info->name);
    if (info->result_count)
        return evaluate_tuple(call, evaluator);
    return value_of_view(derived ? write_in_place(call, evaluator) : evaluator(call));
}

Value operator_apply(Call *call) {
    Machine *machine = call->machine;
    if (!machine->tape)
        return evaluate_call(call);
    Datum arguments[MAX_PARAMS];
    for (int i = 0; i < call->expr->count; i++)
        arguments[i] = datum_of_value(machine, call->args[i]);
    TapedCall *taped = tape_before(machine->tape, call->expr, arguments);
    Value result = evaluate_call(call);
    tape_after(taped, datum_of_value(machine, result));
    return result;
}
