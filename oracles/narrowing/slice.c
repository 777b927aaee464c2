#include "oracles/narrowing/slice.h"

#include "oracles/estimate.h"

typedef struct {
    int variable_count;
    const Value *values; // by variable, at the end of the run: these tell what shares a storage
    bool *uses;
    bool sized_by_data;
} Slicer;

// Each returned value becomes a statement, with a variable of its own.
static Program flattened(Arena *arena, const Program *program) {
    Program flat = {program->variable_count + program->output_count,
                    .input_count = program->input_count, program->inputs};
    for (int i = 0; i < program->statement_count; i++)
        ARENA_PUSH(arena, flat.statements, flat.statement_count, program->statements[i]);
    for (int i = 0; i < program->output_count; i++)
        ARENA_PUSH(arena, flat.statements, flat.statement_count,
                   (Statement){program->variable_count + i, program->outputs[i]});
    return flat;
}

static bool may_hold_tensor(const Expr *index) {
    bool found = index->kind == EXPR_VARIABLE && index->type == TYPE_LIST;
    for (int i = 0; index->kind == EXPR_LIST && i < index->count; i++)
        found |= may_hold_tensor(index->children[i]);
    return found || index->type == TYPE_TENSOR;
}

static bool is_sized_by_data(const Expr *call) {
    return OPS[call->op].forms & FORM_DATA_SIZED || call->op == OP_ITEM || call->op == OP_NONZERO ||
           call->op == OP_MASKED_SELECT ||
           ((call->op == OP_GETITEM || call->op == OP_REPEAT_INTERLEAVE) &&
            may_hold_tensor(call->children[1]));
}

static void take_in(Slicer *slicer, const Expr *expr) {
    if (expr && expr->kind == EXPR_CALL)
        slicer->sized_by_data |= is_sized_by_data(expr);
    if (expr && expr->kind == EXPR_VARIABLE)
        slicer->uses[expr->variable] = true;
    for (int i = 0; expr && i < expr->count; i++)
        take_in(slicer, expr->children[i]);
}

// A variable may also name a list of tensors.
static bool holds(Value value, const Storage *storage) {
    for (int i = 0; value.type == TYPE_LIST && i < value.count; i++)
        if (holds(value.items[i], storage))
            return true;
    return value.type == TYPE_TENSOR && value.view->storage == storage;
}

static bool is_in_use(const Slicer *slicer, const Storage *storage) {
    for (int variable = 0; variable < slicer->variable_count; variable++)
        if (slicer->uses[variable] && holds(slicer->values[variable], storage))
            return true;
    return false;
}

// The storage of x in `x[1:].add_(y)`; NULL where no variable is at the bottom of the calls.
static const Storage *storage_under(const Slicer *slicer, const Expr *expr) {
    while (expr && expr->kind == EXPR_CALL)
        expr = expr->children[expr->op == OP_SETITEM ? 1 : 0];
    bool found = expr && expr->kind == EXPR_VARIABLE && expr->type == TYPE_TENSOR;
    return found ? slicer->values[expr->variable].view->storage : NULL;
}

static bool holds_what_is_used(const Slicer *slicer, Value value) {
    for (int i = 0; value.type == TYPE_LIST && i < value.count; i++)
        if (holds_what_is_used(slicer, value.items[i]))
            return true;
    return value.type == TYPE_TENSOR && is_in_use(slicer, value.view->storage);
}

static bool names_what_is_used(const Slicer *slicer, const Expr *expr) {
    for (int i = 0; expr && i < expr->count; i++)
        if (names_what_is_used(slicer, expr->children[i]))
            return true;
    return expr && expr->kind == EXPR_VARIABLE &&
           holds_what_is_used(slicer, slicer->values[expr->variable]);
}

// A composite that mutates may write to any of its operands.
static bool writes_what_is_used(const Slicer *slicer, const Expr *expr) {
    for (int i = 0; expr && i < expr->count; i++)
        if (writes_what_is_used(slicer, expr->children[i]))
            return true;
    if (!expr || expr->kind != EXPR_CALL)
        return false;
    if (OPS[expr->op].forms & FORM_MUTATES)
        return names_what_is_used(slicer, expr);
    return expr->in_place && is_in_use(slicer, storage_under(slicer, expr));
}

// The statements that stay end up at the back of the array.
static void keep_what_is_needed(Slicer *slicer, Program *flat) {
    int first = flat->statement_count;
    for (int i = flat->statement_count - 1; i >= 0; i--) {
        Statement statement = flat->statements[i];
        if ((statement.variable == NO_VARIABLE || !slicer->uses[statement.variable]) &&
            !writes_what_is_used(slicer, statement.value))
            continue;
        take_in(slicer, statement.value);
        flat->statements[--first] = statement;
    }
    flat->statements += first;
    flat->statement_count -= first;
}

Slice slice_for(Arena *arena, const Program *program, const Run *run, bool in_input, int position) {
    Program flat = flattened(arena, program);
    Arena scratch = {0};
    Evaluation evaluation = {{&scratch}};
    RunExpectation unused;
    Status status = evaluation_run(&evaluation, &flat, run, &unused);
    if (status == STATUS_UNDEFINED) {
        evaluation = (Evaluation){{&scratch}};
        status = estimate_values(&evaluation, &flat, run, &unused);
    }
    if (status != STATUS_OK)
        bug("a conclusive run cannot be evaluated: %s", evaluation.machine.message);
    Slicer slicer = {flat.variable_count, evaluation.machine.variables,
                     ARENA_ARRAY(arena, bool, flat.variable_count)};
    int wanted = in_input ? program->inputs[position].variable : program->variable_count + position;
    slicer.uses[wanted] = true;
    keep_what_is_needed(&slicer, &flat);
    arena_free(&scratch);
    ARENA_PUSH(arena, flat.outputs, flat.output_count, expr_variable(arena, wanted, TYPE_TENSOR));
    return (Slice){flat, slicer.uses, slicer.sized_by_data};
}
