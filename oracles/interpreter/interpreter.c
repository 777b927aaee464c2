#include "oracles/interpreter/interpreter.h"

#include <string.h>

#include "corpus/library/tape.h"
#include "oracles/interpreter/host.h"
#include "oracles/interpreter/items.h"
#include "oracles/interpreter/operator.h"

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

// The number of tensors in a tuple may differ between runs, but not in a generated program.
static void trace_type(Machine *machine, Value value) {
    bool may_vary = value.type == TYPE_LIST && !machine->exploring &&
                    (!value.count || value.items[0].type == TYPE_TENSOR);
    for (int i = 0; value.type == TYPE_LIST && !may_vary && i < value.count; i++)
        trace_type(machine, value.items[i]);
    uint64_t type = value.type == TYPE_TENSOR
                        ? (uint64_t)value.view->dtype << 8 | (uint64_t)value.view->shape.rank
                    : value.type == TYPE_LIST && !may_vary ? (uint64_t)(value.count + 1) << 16
                                                           : 0;
    if (type || value.type == TYPE_TENSOR)
        machine->type_trace = (machine->type_trace ^ type) * 0x9e3779b97f4a7c15U + 1;
}

static Value reported(Call *call, Value result) {
    Machine *machine = call->machine;
    trace_type(machine, result);
    if (machine->watch)
        machine->watch(machine->watch_context, call, result);
    return result;
}

static Value take_item(Machine *machine) {
    Unpacking *from = &machine->unpacking;
    const Expr *expr = from->call.expr;
    int count = from->tuple.count,
        position = expr->result < 0 ? expr->result + count : expr->result;
    bool has_all = ++from->taken == expr->unpacked;
    if (position < 0 || position >= count || (has_all && count != expr->unpacked))
        machine_reject(machine, "the tuple has %d items", count);
    return reported(&from->call, from->tuple.items[position]);
}

static Value apply(Call *call) {
    Machine *machine = call->machine;
    Value result = items_apply(call, operator_apply);
    machine->unpacking.call.expr = NULL;
    if (!call->expr->picks)
        return reported(call, result);
    machine->type_trace += machine->exploring ? (uint64_t)result.count : 0;
    machine->unpacking = (Unpacking){*call, result};
    return take_item(machine);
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
        Expr store = {EXPR_CALL,
                      TYPE_TENSOR,
                      .count = OPS[OP_SETITEM].param_count,
                      .op = OP_SETITEM,
                      .spelling = SPELL_SYMBOL,
                      .in_place = true};
        operator_apply(&(Call){machine, &store, {part, read.args[0], read.args[1]}});
    } else if (machine->tape) {
        tape_note_write(machine->tape, datum_of_view(part.view));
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
    if (machine->unpacking.call.expr && expr_unpacks_after(machine->unpacking.call.expr, expr)) {
        machine->unpacking.call.expr = expr;
        return take_item(machine);
    }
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
    if (machine->tape)
        tape_begin_statement(machine->tape);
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

bool interpreter_needs_gradient(Machine *machine, const View *view) {
    if (!machine->tape)
        return false;
    if (setjmp(machine->escape))
        return true;
    tape_begin_statement(machine->tape);
    return tape_needs_gradient(machine->tape, datum_of_view((View *)view));
}
