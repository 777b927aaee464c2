#include "generators/generate/builder.h"

#include "generators/reduce/draft.h"
#include "oracles/vagueness.h"

void builder_start(Builder *builder, Arena *arena, Random *random,
                   const GeneratorOptions *options) {
    builder->arena = arena;
    builder->random = random;
    builder->options = options;
    builder->swarm = swarm_draw(random, options);
    builder->progress =
        (Progress){.profiles = 1U << PROFILE_ALL | 1U << PROFILE_STATIC | 1U << PROFILE_PRIMITIVES};
    builder->new_leaves = 0;
    builder->in_motif = false;
    builder->escape = NULL;
    for (int run = 0; run < builder->swarm.runs; run++)
        builder->machines[run] = (Machine){arena, .exploring = true};
}

static bool completes(Builder *builder, void (*step)(Builder *, void *), void *context) {
    jmp_buf escape;
    builder->escape = &escape;
    if (setjmp(escape))
        return false;
    step(builder, context);
    return true;
}

bool builder_attempt(Builder *builder, void (*step)(Builder *, void *), void *context) {
    Progress progress = builder->progress;
    jmp_buf *outer = builder->escape;
    int runs = builder->swarm.runs;
    Checkpoint checkpoints[MAX_RUNS];
    for (int run = 0; run < runs; run++)
        checkpoints[run] = machine_checkpoint(&builder->machines[run]);
    bool completed = completes(builder, step, context);
    builder->escape = outer;
    if (completed)
        return true;
    builder->progress = progress;
    for (int run = 0; run < runs; run++)
        machine_roll_back(&builder->machines[run], checkpoints[run]);
    return false;
}

bool builder_attempt_whole(Builder *builder, void (*step)(Builder *, void *), void *context) {
    const Operand *variables[MAX_VARIABLES];
    memcpy(variables, builder->variables, sizeof variables);
    bool completed = builder_attempt(builder, step, context);
    if (!completed)
        memcpy(builder->variables, variables, sizeof variables);
    return completed;
}

void builder_abandon(Builder *builder) {
    longjmp(*builder->escape, 1);
}

static void measure(const Builder *builder, Operand *operand) {
    operand->dtype = operand->views[0]->dtype;
    operand->form.rank = operand->views[0]->shape.rank;
    FOR_EACH_RUN (run) {
        if (run >= builder->swarm.runs)
            operand->views[run] = operand->views[0];
        for (int axis = 0; axis < operand->form.rank; axis++)
            operand->form.dims[axis].in[run] = operand->views[run]->shape.dims[axis];
    }
}

// To a compiler these are dynamic, even if they come out the same in every run.
static bool has_data_dependent_size(const Expr *expr) {
    for (int i = 0; expr && i < expr->count; i++)
        if (has_data_dependent_size(expr->children[i]))
            return true;
    return expr && expr->kind == EXPR_CALL &&
           (OPS[expr->op].forms & FORM_DATA_SIZED || expr->op == OP_ITEM ||
            expr->op == OP_NONZERO || expr->op == OP_MASKED_SELECT ||
            (expr->op == OP_REPEAT_INTERLEAVE && expr->children[1]->type == TYPE_TENSOR));
}

static Operand *evaluate(Builder *builder, Statement statement) {
    Operand *operand = ARENA_NEW(builder->arena, Operand);
    operand->expr = statement.value;
    bool is_tensor = statement.value->type == TYPE_TENSOR;
    for (int run = 0; run < builder->swarm.runs; run++) {
        Machine *machine = &builder->machines[run];
        machine->vagueness = 0;
        // A result that is far too large is refused before it is computed. The factor is for a
        // mask's coordinates, which are no result.
        machine->most_elements = MAX_GENERATED_RANK * builder_room(builder);
        Value value;
        builder_require(builder, interpreter_execute(machine, &statement, &value) == STATUS_OK &&
                                     machine->type_trace == builder->machines[0].type_trace &&
                                     (machine->vagueness <= VAGUEST || builder->in_motif));
        if (!is_tensor)
            continue;
        builder_require(builder, view_count(value.view) <= builder_room(builder) &&
                                     value.view->shape.rank <= builder_most_rank(builder) &&
                                     builder_allows_dtype(builder, value.view->dtype));
        operand->views[run] = value.view;
    }
    if (is_tensor)
        measure(builder, operand);
    if (builder->options->profile == PROFILE_STATIC)
        builder_require(builder, !has_data_dependent_size(statement.value));
    return operand;
}

const Operand *builder_probe(Builder *builder, const Expr *value) {
    return evaluate(builder, (Statement){NO_VARIABLE, value});
}

static Value value_in_run(Builder *builder, int run, const Expr *expr) {
    Machine *machine = &builder->machines[run];
    Checkpoint checkpoint = machine_checkpoint(machine);
    Value value;
    machine->most_elements = MAX_GENERATED_RANK * builder_room(builder);
    builder_require(builder, interpreter_execute(machine, &(Statement){NO_VARIABLE, expr},
                                                 &value) == STATUS_OK);
    machine_roll_back(machine, checkpoint);
    return value;
}

Extent builder_integers(Builder *builder, const Expr *scalar) {
    Extent extent = {0};
    for (int run = 0; scalar->type != TYPE_FLOAT && run < builder->swarm.runs; run++)
        extent.in[run] = value_in_run(builder, run, scalar).integer;
    return extent_settled(extent, builder->swarm.runs);
}

int builder_tuple_length(Builder *builder, const Expr *call) {
    return value_in_run(builder, 0, expr_whole(builder->arena, call)).count;
}

bool builder_can_read(Builder *builder, const Operand *operand) {
    Expected unused;
    for (int run = 0; run < builder->swarm.runs; run++)
        if (interpreter_read(&builder->machines[run], operand->views[run], &unused) != STATUS_OK)
            return false;
    return true;
}

bool builder_is_sharp(Builder *builder, const Operand *operand) {
    Expected contents;
    for (int run = 0; run < builder->swarm.runs; run++)
        if (interpreter_read(&builder->machines[run], operand->views[run], &contents) !=
                STATUS_OK ||
            vagueness_describe(builder->arena, &contents))
            return false;
    return true;
}

static bool reads_values(const Expr *call, int argument) {
    bool takes_only_type = OPS[call->op].group == GROUP_CREATE ||
                           (OPS[call->op].group == GROUP_SCALAR && call->op != OP_ITEM);
    return !takes_only_type || OPS[call->op].params[argument].kind != PARAM_TENSOR;
}

static VariableSet values_read(const Expr *expr) {
    if (!expr)
        return 0;
    VariableSet read = expr->kind == EXPR_VARIABLE ? variable_bit(expr->variable) : 0;
    for (int i = 0; i < expr->count; i++)
        if (expr->kind != EXPR_CALL || reads_values(expr, i))
            read |= values_read(expr->children[i]);
    return read;
}

static bool is_constant_variable(const void *progress, int variable) {
    return ((const Progress *)progress)->constants & variable_bit(variable);
}

// A mutation may have put a computed number in the place of a named axis or flag.
static bool has_constants_where_needed(const Progress *progress, const Expr *expr) {
    for (int i = 0; expr && i < expr->count; i++) {
        const Expr *child = expr->children[i];
        ParamKind kind = expr->kind == EXPR_CALL ? OPS[expr->op].params[i].kind : PARAM_DATA;
        bool is_needed = kind == PARAM_CONSTANT || kind == PARAM_DIMS || kind == PARAM_FLAG;
        if (child && !(is_needed ? expr_is_constant(child, is_constant_variable, progress)
                                 : has_constants_where_needed(progress, child)))
            return false;
    }
    return true;
}

static Operand *add_statement(Builder *builder, Statement statement) {
    Progress *progress = &builder->progress;
    builder_require(builder, progress->statement_count < MAX_GENERATED_STATEMENTS &&
                                 has_constants_where_needed(progress, statement.value));
    Operand *result = evaluate(builder, statement);
    builder->statements[progress->statement_count++] = statement;
    progress->pending &= ~values_read(statement.value);
    return result;
}

static int next_variable(Builder *builder) {
    builder_require(builder, builder->progress.variable_count < MAX_VARIABLES);
    return builder->progress.variable_count++;
}

static const Operand *bind_variable(Builder *builder, int variable, Operand *operand, Type type) {
    operand->expr = expr_variable(builder->arena, variable, type);
    builder->variables[variable] = operand;
    builder->progress.pending |= variable_bit(variable);
    if (type == TYPE_TENSOR)
        builder->progress.tensors |= variable_bit(variable);
    if (!form_is_static(&operand->form))
        builder_note(builder, PROFILE_DYNAMIC);
    return operand;
}

static bool has_doubts(const Builder *builder, const Operand *operand) {
    for (int run = 0; run < builder->swarm.runs; run++)
        if (builder->machines[run].has_doubts && operand->views[run]->storage->marks)
            return true;
    return false;
}

const Operand *builder_define(Builder *builder, const Expr *value) {
    int variable = next_variable(builder);
    Operand *result = add_statement(builder, (Statement){variable, value});
    if (expr_is_call(value, OP_VIEW_DTYPE) ||
        (value->type == TYPE_TENSOR && !builder->in_motif && has_doubts(builder, result)))
        builder_require(builder, builder_can_read(builder, result));
    if (value->type != TYPE_TENSOR &&
        expr_is_constant(value, is_constant_variable, &builder->progress))
        builder->progress.constants |= variable_bit(variable);
    return bind_variable(builder, variable, result, value->type);
}

// A write may leave another tensor without a right value, such as the source of a reshape.
static void retire_unreadable(Builder *builder, const Operand *target) {
    Progress *progress = &builder->progress;
    const int64_t *family = target->views[0]->share->family_writes;
    FOR_EACH_VARIABLE (variable, progress->tensors) {
        const Operand *other = builder->variables[variable];
        if (other->views[0]->share->family_writes != family || builder_can_read(builder, other))
            continue;
        builder_require(builder,
                        !((progress->pending | progress->inputs) & variable_bit(variable)));
        progress->tensors &= ~variable_bit(variable);
    }
}

// The oldest tensor that is sure to hold the written elements: the base of a view.
static int base_of(Builder *builder, const Operand *target) {
    FOR_EACH_VARIABLE (variable, builder->progress.tensors)
        if (builder->variables[variable]->views[0]->share == target->views[0]->share)
            return variable;
    builder_abandon(builder);
}

// No tracer lets a history out through an input.
static void keep_inputs_plain(Builder *builder) {
    FOR_EACH_VARIABLE (variable, builder->machines[0].tape ? builder->progress.inputs : 0)
        builder_require(builder, !builder_needs_gradient(builder, builder->variables[variable]));
}

void builder_write(Builder *builder, const Expr *call, const Operand *target) {
    Progress *progress = &builder->progress;
    add_statement(builder, (Statement){NO_VARIABLE, call});
    keep_inputs_plain(builder);
    int variable = target->expr->variable;
    if (op_reshapes_in_place(call->op)) {
        Operand *reshaped = arena_copy(builder->arena, target, sizeof *target);
        measure(builder, reshaped);
        builder->variables[variable] = reshaped;
    } else {
        variable = base_of(builder, target);
    }
    progress->pending |= variable_bit(variable);
    if (!op_reshapes_in_place(call->op))
        retire_unreadable(builder, target);
    builder_note(builder, PROFILE_MUTATION);
}

void builder_write_list(Builder *builder, const Expr *call) {
    add_statement(builder, (Statement){NO_VARIABLE, expr_whole(builder->arena, call)});
    keep_inputs_plain(builder);
    const Expr *targets = call->children[0];
    for (int i = 0; i < targets->count; i++) {
        builder_require(builder, targets->children[i]->kind == EXPR_VARIABLE);
        const Operand *target = builder->variables[targets->children[i]->variable];
        builder->progress.pending |= variable_bit(base_of(builder, target));
        retire_unreadable(builder, target);
    }
    builder_note(builder, PROFILE_MUTATION);
}

void builder_check(Builder *builder, const Expr *call) {
    add_statement(builder, (Statement){NO_VARIABLE, call});
}

const Operand *builder_declare(Builder *builder, Input input, const Tensor *data) {
    Progress *progress = &builder->progress;
    input.variable = next_variable(builder);
    Operand *operand = ARENA_NEW(builder->arena, Operand);
    for (int run = 0; run < builder->swarm.runs; run++) {
        Machine *machine = &builder->machines[run];
        builder_require(builder, interpreter_bind_input(machine, &input, &data[run]) == STATUS_OK);
        operand->views[run] = machine->variables[input.variable].view;
    }
    measure(builder, operand);
    builder->inputs[progress->input_count] = input;
    builder->input_data[progress->input_count++] = data;
    progress->inputs |= variable_bit(input.variable);
    bind_variable(builder, input.variable, operand, TYPE_TENSOR);
    bool is_leaf =
        builder->new_leaves && dtype_is_float(input.dtype) && chance(builder, builder->new_leaves);
    return is_leaf ? builder_leaf(builder, operand) : operand;
}

const Operand *builder_leaf(Builder *builder, const Operand *source) {
    const Expr *call = expr_call(builder->arena, op_called_just("detach"), SPELL_METHOD, false,
                                 ARGUMENTS(source->expr));
    call = expr_call(builder->arena, op_called_just("requires_grad_"), SPELL_METHOD, true,
                     ARGUMENTS(call));
    const Operand *leaf = builder_define(builder, call);
    builder->progress.leaves |= variable_bit(leaf->expr->variable);
    return leaf;
}

bool builder_needs_gradient(Builder *builder, const Operand *operand) {
    return interpreter_needs_gradient(&builder->machines[0], operand->views[0]);
}

const Operand *builder_newest(const Builder *builder) {
    for (int i = builder->progress.statement_count - 1; i >= 0; i--) {
        const Statement *statement = &builder->statements[i];
        if (statement->value->type != TYPE_TENSOR)
            continue;
        const Expr *base = expr_base(statement->value);
        int variable =
            statement->variable != NO_VARIABLE || !base ? statement->variable : base->variable;
        if (variable != NO_VARIABLE &&
            builder->progress.tensors & ~builder->progress.spare & variable_bit(variable))
            return builder->variables[variable];
    }
    return NULL;
}

static void note_features(Builder *builder, const Expr *expr, bool in_index) {
    if (!expr)
        return;
    if (expr->kind == EXPR_SLICE)
        builder_note(builder, PROFILE_SLICES);
    if (expr->kind == EXPR_CALL && op_is_composite(expr->op) && expr->type == TYPE_TENSOR)
        builder_note(builder, PROFILE_COMPOSITES);
    if (in_index && expr->kind == EXPR_VARIABLE && expr->type == TYPE_TENSOR &&
        dtype_bit(builder->variables[expr->variable]->dtype) & (BOOLS | dtype_bit(DTYPE_UINT8))) {
        builder_require(builder, builder->options->profile != PROFILE_STATIC);
        builder_note(builder, PROFILE_MASKS);
    }
    for (int i = 0; i < expr->count; i++) {
        const Param *param = expr->kind == EXPR_CALL ? &OPS[expr->op].params[i] : NULL;
        note_features(builder, expr->children[i],
                      param ? param->kind == PARAM_INDEX || word_is(param->name, "indices")
                            : in_index);
    }
}

void builder_note_features(Builder *builder, int first) {
    for (int i = first; i < builder->progress.statement_count; i++)
        note_features(builder, builder->statements[i].value, false);
    if (builder->options->profile == PROFILE_STATIC)
        builder_require(builder, !(builder->progress.profiles & 1U << PROFILE_DYNAMIC));
}

void builder_note_motif(Builder *builder, const char *name, const char *miss) {
    const char *before = builder->progress.origin;
    Text origin = {builder->arena};
    text_printf(&origin, "%s%s%s", before ? before : "", before ? ", " : "motifs: ", name);
    if (miss)
        text_printf(&origin, " (near miss: %s)", miss);
    builder->progress.origin = text_string(&origin);
    builder_note(builder, PROFILE_MOTIFS);
    builder_note(builder, PROFILE_EXACT_MOTIFS);
}
