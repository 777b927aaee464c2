#include "oracles/interpreter/interpreter.h"

#include <string.h>

#include "oracles/interpreter/evaluators.h"
#include "oracles/interpreter/write.h"

static Value evaluate(Machine *machine, const Expr *expr);

static void bind(Machine *machine, int variable, Value value) {
    if (variable >= machine->variable_capacity) {
        Value *variables = ARENA_ARRAY(machine->arena, Value, 2 * variable + 32);
        if (machine->variables)
            memcpy(variables, machine->variables,
                   sizeof(Value) * (size_t)machine->variable_capacity);
        machine->variables = variables;
        machine->variable_capacity = 2 * variable + 32;
    }
    machine->variables[variable] = value;
}

static Value literal_value(const Expr *literal) {
    switch (literal->type) {
    case TYPE_FLOAT:
        return (Value){TYPE_FLOAT, .real = literal->real};
    case TYPE_DTYPE:
        return (Value){TYPE_DTYPE, .dtype = literal->dtype};
    case TYPE_WORD:
        return (Value){TYPE_WORD, .word = literal->word};
    default:
        return (Value){literal->type, .integer = literal->integer};
    }
}

static View *tensor_result(Call *call) {
    const OpInfo *info = &OPS[call->expr->op];
    Evaluator *evaluator = evaluator_of(call->expr->op);
    if (!evaluator)
        bug("the reference has no %s", info->name);
    bool derived = call->expr->in_place && !(info->forms & FORM_ALWAYS_WRITES);
    return derived ? write_in_place(call, evaluator) : evaluator(call);
}

static Value apply(Call *call) {
    Machine *machine = call->machine;
    Value result = call->expr->type == TYPE_TENSOR ? value_of_view(tensor_result(call))
                                                   : evaluate_scalar_call(call);
    if (result.type == TYPE_TENSOR) {
        uint64_t type = (uint64_t)result.view->dtype << 8 | (uint64_t)result.view->shape.rank;
        machine->type_trace = (machine->type_trace ^ type) * 0x9e3779b97f4a7c15U + 1;
    }
    if (machine->watch)
        machine->watch(machine->watch_context, call, result);
    return result;
}

static Call start_call(Machine *machine, const Expr *expr, int first_argument) {
    Call call = {machine, expr};
    for (int i = first_argument; i < MAX_PARAMS; i++)
        call.args[i] = evaluate(machine, i < expr->count ? expr->children[i] : NULL);
    return call;
}

static Value update_by_index(Machine *machine, const Expr *expr) {
    Call read = start_call(machine, expr->children[0], 0);
    Value part = apply(&read);
    Call update = start_call(machine, expr, 1);
    update.args[0] = part;
    apply(&update);
    // Storing a view back onto itself changes nothing.
    if (part.view->storage != read.args[0].view->storage) {
        Expr store = {EXPR_CALL, .op = OP_SETITEM};
        evaluate_setitem(&(Call){machine, &store, {part, read.args[0], read.args[1]}});
    }
    return part;
}

static Value evaluate(Machine *machine, const Expr *expr) {
    if (!expr)
        return (Value){TYPE_NONE};
    if (expr->kind == EXPR_LITERAL)
        return literal_value(expr);
    if (expr->kind == EXPR_VARIABLE)
        return machine->variables[expr->variable];
    if (expr_updates_index(expr))
        return update_by_index(machine, expr);
    if (expr->kind == EXPR_CALL) {
        Call call = start_call(machine, expr, 0);
        return apply(&call);
    }
    Value list = {expr->type, expr->count,
                  .items = ARENA_ARRAY(machine->arena, Value, expr->count)};
    for (int i = 0; i < expr->count; i++)
        list.items[i] = evaluate(machine, expr->children[i]);
    return list;
}

static void bind_input(Machine *machine, const Input *input, const Tensor *tensor) {
    View *view = view_fresh(machine, tensor->dtype, &tensor->shape, input->layout);
    size_t width = dtype_size(tensor->dtype);
    const char *next = tensor->data;
    if (!input->layout) {
        memcpy(view->storage->data, next, tensor_bytes(tensor));
    } else {
        FOR_EACH_INDEX (index, &tensor->shape) {
            memcpy((char *)view->storage->data + (size_t)view_at(view, index) * width, next, width);
            next += width;
        }
    }
    view->storage->constant = input->constant;
    bind(machine, input->variable, value_of_view(view));
}

Status interpreter_bind_input(Machine *machine, const Input *input, const Tensor *tensor) {
    if (setjmp(machine->escape))
        return machine->status;
    bind_input(machine, input, tensor);
    return STATUS_OK;
}

Status interpreter_execute(Machine *machine, const Statement *statement, Value *result) {
    if (setjmp(machine->escape))
        return machine->status;
    Value value = evaluate(machine, statement->value);
    if (statement->variable != NO_VARIABLE)
        bind(machine, statement->variable, value);
    if (result)
        *result = value;
    return STATUS_OK;
}

Status interpreter_read(Machine *machine, const View *view, Expected *contents) {
    if (setjmp(machine->escape))
        return machine->status;
    *contents = view_expected(machine, view);
    return STATUS_OK;
}
