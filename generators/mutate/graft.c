#include "generators/mutate/graft.h"

#include "generators/generate/operands.h"
#include "generators/generate/rules.h"
#include "generators/generate/step.h"
#include "generators/mutate/flatten.h"
#include "generators/reduce/draft.h"

Graft *graft_start(Builder *builder, const Case *subject) {
    Arena *arena = builder->arena;
    Graft *graft = ARENA_NEW(arena, Graft);
    graft->builder = builder;
    Program *program = &graft->program;
    *program = program_flattened(arena, &subject->program);
    program->inputs =
        arena_copy(arena, program->inputs, sizeof(Input) * (size_t)program->input_count);
    graft->data = ARENA_ARRAY(arena, Tensor *, program->input_count);
    for (int i = 0; i < program->input_count; i++) {
        graft->data[i] = ARENA_ARRAY(arena, Tensor, builder->swarm.runs);
        for (int run = 0; run < builder->swarm.runs; run++)
            graft->data[i][run] = subject->runs[run % subject->run_count].inputs[i];
    }
    return graft;
}

static const Operand *bring_input(Graft *graft, int position) {
    Builder *builder = graft->builder;
    const Input *input = &graft->program.inputs[position];
    DTypeSet dtypes = input->dtype == DTYPE_BOOL     ? BOOLS
                      : dtype_is_float(input->dtype) ? NUMBERS
                                                     : INTEGERS;
    const Operand *borrowed =
        chance(builder, graft->borrowing)
            ? operand_existing(builder, &(Need){dtypes, input->rank, input->rank})
            : NULL;
    return borrowed ? borrowed : input_adopted(builder, *input, graft->data[position]);
}

// For a tensor whose statement was left out, any other will do.
static const Expr *stand_in(Graft *graft, const Expr *variable) {
    Builder *builder = graft->builder;
    for (int i = 0; i < graft->program.input_count; i++)
        if (graft->program.inputs[i].variable == variable->variable)
            return bring_input(graft, i)->expr;
    builder_require(builder, variable->type == TYPE_TENSOR);
    return operand_for(builder, &(Need){ALL_DTYPES, 0, MAX_GENERATED_RANK})->expr;
}

static const Expr *translated_variable(Graft *graft, const Expr *variable) {
    Builder *builder = graft->builder;
    builder_require(builder, variable->variable < MOST_GRAFTED_VARIABLES);
    const Expr **bound = &graft->bound[variable->variable];
    if (!*bound)
        *bound = stand_in(graft, variable);
    builder_require(builder, variable->type != TYPE_TENSOR ||
                                 builder->progress.tensors & variable_bit((*bound)->variable));
    return *bound;
}

static const Expr *translated(Graft *graft, const Expr *expr) {
    Builder *builder = graft->builder;
    if (!expr || expr->kind == EXPR_LITERAL)
        return expr;
    if (expr->kind == EXPR_VARIABLE)
        return translated_variable(graft, expr);
    builder_require(builder, expr->kind != EXPR_CALL || builder_allows(builder, expr->op));
    const Expr **children = ARENA_ARRAY(builder->arena, const Expr *, expr->count);
    for (int i = 0; i < expr->count; i++)
        children[i] = translated(graft, expr->children[i]);
    return expr_with_children(builder->arena, expr, children);
}

static void bind(Graft *graft, const Statement *statement, const Expr *variable) {
    if (statement->variable != NO_VARIABLE && statement->variable < MOST_GRAFTED_VARIABLES)
        graft->bound[statement->variable] = variable;
}

typedef struct {
    Graft *graft;
    const Statement *statement;
    GraftEdit *edit;
    OpId op;
} Task;

static bool attempt(Task task, void (*step)(Builder *, void *)) {
    Graft before = *task.graft;
    bool completed = builder_attempt(task.graft->builder, step, &task);
    if (!completed)
        *task.graft = before;
    return completed;
}

static void carry_write(Builder *builder, const Expr *call) {
    builder_require(builder, call->kind == EXPR_CALL);
    if (OPS[call->op].forms & FORM_CHECKS) {
        builder_check(builder, call);
        return;
    }
    if (call->type == TYPE_TENSOR) {
        builder_require(builder, expr_base(call));
        builder_write(builder, call, builder->variables[expr_base(call)->variable]);
        return;
    }
    builder_require(builder,
                    OPS[call->op].forms & FORM_MUTATES && call->children[0]->kind == EXPR_LIST);
    builder_write_list(builder, call);
}

// How many items the statement and those after it unpack, if it takes the first and they the rest.
static int whole_unpacking(const Graft *graft, const Statement *first) {
    const Statement *end = graft->program.statements + graft->program.statement_count;
    int count = 1;
    while (first + count < end && expr_unpacks_after(first[count - 1].value, first[count].value))
        count++;
    return first->value->result == 0 && count == first->value->unpacked ? count : 0;
}

// An unpacking comes all at once, since its call is made only once. Failing that, each item does.
static void carry_items(Graft *graft, const Statement *first, const Expr *call) {
    Builder *builder = graft->builder;
    int unpacked = whole_unpacking(graft, first);
    for (int i = 0; i == 0 || i < unpacked; i++) {
        const Expr *item = expr_picking(builder->arena, call, first[i].value->result, unpacked);
        bind(graft, &first[i], builder_define(builder, item)->expr);
    }
}

static bool is_carried(const Graft *graft, const Statement *statement) {
    return statement->variable != NO_VARIABLE && statement->variable < MOST_GRAFTED_VARIABLES &&
           graft->bound[statement->variable];
}

const Expr *graft_value(Graft *graft, int position) {
    const Statement *statement = &graft->program.statements[position];
    return is_carried(graft, statement) ? NULL : translated(graft, statement->value);
}

void graft_carry(Graft *graft, int position, const Expr *value) {
    const Statement *statement = &graft->program.statements[position];
    if (statement->variable == NO_VARIABLE)
        carry_write(graft->builder, value);
    else if (value->kind == EXPR_VARIABLE && value->type == TYPE_TENSOR)
        bind(graft, statement, value);
    else if (value->kind == EXPR_CALL && value->picks)
        carry_items(graft, statement, value);
    else
        bind(graft, statement, builder_define(graft->builder, value)->expr);
}

static void carry_over(Builder *builder, void *context) {
    const Task *task = context;
    int position = (int)(task->statement - task->graft->program.statements);
    const Expr *value = graft_value(task->graft, position);
    builder_require(builder, value || !task->edit);
    if (value)
        graft_carry(task->graft, position, task->edit ? task->edit(builder, value) : value);
}

bool graft_statement(Graft *graft, int position, GraftEdit *edit) {
    return attempt((Task){graft, &graft->program.statements[position], edit}, carry_over);
}

// What the last statement has made or written.
static const Expr *newest_tensor(const Builder *builder) {
    const Statement *last = &builder->statements[builder->progress.statement_count - 1];
    return last->variable == NO_VARIABLE ? expr_base(last->value)
                                         : builder->variables[last->variable]->expr;
}

static void redraw(Builder *builder, void *context) {
    const Task *task = context;
    const Expr *operand = translated(task->graft, expr_base(task->statement->value));
    builder_require(builder,
                    task->statement->value->type == TYPE_TENSOR && rule_of(task->op).weight > 0 &&
                        step_add_call(builder, task->op,
                                      operand ? builder->variables[operand->variable] : NULL));
    bind(task->graft, task->statement, newest_tensor(builder));
}

bool graft_redrawn(Graft *graft, int position, OpId op) {
    return attempt((Task){graft, &graft->program.statements[position], .op = op}, redraw);
}

static void bypass(Builder *builder, void *context) {
    const Task *task = context;
    const Statement *statement = task->statement;
    builder_require(builder,
                    statement->variable != NO_VARIABLE && statement->value->type == TYPE_TENSOR);
    bind(task->graft, statement, translated(task->graft, expr_base(statement->value)));
}

void graft_bypass(Graft *graft, int position) {
    attempt((Task){graft, &graft->program.statements[position]}, bypass);
}

void graft_range(Graft *graft, int first, int end) {
    for (int position = first; position < end; position++) {
        const Expr *value = graft->program.statements[position].value;
        if (!graft_statement(graft, position, NULL) &&
            !(value->kind == EXPR_CALL && graft_redrawn(graft, position, value->op)))
            graft_bypass(graft, position);
    }
}

// The statement that made `variable`, or NULL for an input.
static const Expr *definition_of(const Builder *builder, const Expr *variable) {
    for (int i = 0; variable && i < builder->progress.statement_count; i++)
        if (builder->statements[i].variable == variable->variable)
            return builder->statements[i].value;
    return NULL;
}

static bool divert_operand_of(Graft *graft, const Expr *value, const Expr *replacement) {
    const Expr *operand = expr_base(value);
    bool diverted = false;
    for (int variable = 0; operand && variable < MOST_GRAFTED_VARIABLES; variable++) {
        if (expr_equal(graft->bound[variable], operand)) {
            graft->bound[variable] = replacement;
            diverted = true;
        }
    }
    return diverted;
}

void graft_divert(Graft *graft) {
    const Builder *builder = graft->builder;
    const Expr *newest = builder->progress.statement_count > 0 ? newest_tensor(builder) : NULL;
    if (!newest || newest->type != TYPE_TENSOR)
        return;
    const Expr *value = definition_of(builder, newest);
    while (value && !divert_operand_of(graft, value, newest))
        value = definition_of(builder, expr_base(value));
}

void graft_keep_outputs(Graft *graft) {
    Progress *progress = &graft->builder->progress;
    for (int i = 0; i < graft->program.output_count; i++) {
        int variable = graft->program.outputs[i]->variable;
        if (variable < MOST_GRAFTED_VARIABLES && graft->bound[variable])
            progress->pending |= variable_bit(graft->bound[variable]->variable);
    }
}

static bool unpacks_tensors(const Expr *value) {
    return value->kind == EXPR_CALL && value->unpacked && value->type == TYPE_TENSOR;
}

// An unpacking of tensors stays whole while any item is used, since its call is made only once.
static bool is_needed(const Program *program, const int *uses, int position) {
    const Statement *statements = program->statements;
    const Expr *value = statements[position].value;
    if (statements[position].variable == NO_VARIABLE || expr_writes(value))
        return true;
    int first = position, last = position;
    while (unpacks_tensors(value) && first > 0 &&
           expr_unpacks_after(statements[first - 1].value, statements[first].value))
        first--;
    while (unpacks_tensors(value) && last + 1 < program->statement_count &&
           expr_unpacks_after(statements[last].value, statements[last + 1].value))
        last++;
    for (; first <= last; first++)
        if (uses[statements[first].variable])
            return true;
    return false;
}

void graft_drop_unused(Graft *graft) {
    Arena *arena = graft->builder->arena;
    Program *program = &graft->program;
    for (int before = -1; before != program->statement_count;) {
        const int *uses = program_count_uses(arena, program);
        Statement *kept = ARENA_ARRAY(arena, Statement, program->statement_count);
        int count = 0;
        for (int i = 0; i < program->statement_count; i++)
            if (is_needed(program, uses, i))
                kept[count++] = program->statements[i];
        before = program->statement_count;
        program->statements = kept;
        program->statement_count = count;
    }
}

void graft_spare_unused(Graft *graft) {
    Progress *progress = &graft->builder->progress;
    const int *uses = program_count_uses(graft->builder->arena, &graft->program);
    for (int i = 0; i < graft->program.statement_count; i++) {
        const Statement *statement = &graft->program.statements[i];
        if (!is_carried(graft, statement) || uses[statement->variable] ||
            statement->value->type != TYPE_TENSOR)
            continue;
        VariableSet bit = variable_bit(graft->bound[statement->variable]->variable);
        progress->spare |= bit;
        progress->pending &= ~bit;
    }
}

int64_t case_largest_input(const Case *subject) {
    int64_t largest = 0;
    for (int run = 0; run < subject->run_count; run++)
        for (int i = 0; i < subject->program.input_count; i++)
            if (tensor_count(&subject->runs[run].inputs[i]) > largest)
                largest = tensor_count(&subject->runs[run].inputs[i]);
    return largest;
}
