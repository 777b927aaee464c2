#include "generators/generate/gradient.h"

#include "generators/generate/calls.h"
#include "generators/generate/operands.h"
#include "generators/generate/step.h"

enum {
    TRIES_PER_CASE = 3,
    TRIES_PER_STEP = 3,
    TRIES_PER_CALL = 3,
    MOST_INPUTS = 4,
    MOST_STEPS = 6
};

// The parameters of `grad`.
enum { OUTPUTS, INPUTS, SEEDS, RETAIN_GRAPH, CREATE_GRAPH, MATERIALIZE_GRADS = 8 };

static const Need ANY_FLOAT = {FLOATS, 0, MAX_GENERATED_RANK};

static VariableSet needing_gradients(Builder *builder) {
    VariableSet needing = 0;
    FOR_EACH_VARIABLE (variable, builder->progress.tensors)
        if (builder_needs_gradient(builder, builder->variables[variable]))
            needing |= variable_bit(variable);
    return needing;
}

static int newest_of(VariableSet variables) {
    return MAX_VARIABLES - 1 - __builtin_clzll(variables);
}

// What was last computed or written from the leaves, or NULL.
static const Operand *front(Builder *builder) {
    VariableSet needing = needing_gradients(builder), open = needing & builder->progress.pending;
    return needing ? builder->variables[newest_of(open ? open : needing)] : NULL;
}

// The operator's recipe makes the leaves, as new inputs, so that they have the shapes that it
// needs.
static void take_first_step(Builder *builder, void *context) {
    (void)context;
    int rate = builder->new_leaves;
    builder->new_leaves = 90;
    bool added = step_add(builder);
    builder->new_leaves = rate;
    builder_require(builder, added && needing_gradients(builder) & ~builder->progress.leaves);
}

static void take_step(Builder *builder, void *context) {
    int first = builder->progress.statement_count;
    builder_require(builder, step_add_on(builder, context));
    const Statement *last = &builder->statements[builder->progress.statement_count - 1];
    bool goes_on = last->variable == NO_VARIABLE;
    for (int i = first; i < builder->progress.statement_count; i++) {
        const Statement *added = &builder->statements[i];
        goes_on |= added->variable != NO_VARIABLE && added->value->type == TYPE_TENSOR &&
                   builder_needs_gradient(builder, builder->variables[added->variable]);
    }
    builder_require(builder, goes_on || chance(builder, 10));
}

static void add_steps(Builder *builder, int count) {
    for (const Operand *from; count > 0 && (from = front(builder)); count--)
        for (int tries = 0; tries < TRIES_PER_STEP; tries++)
            if (builder_attempt(builder, take_step, (void *)from))
                break;
}

typedef struct {
    VariableSet needing;
    const Operand *output;
    bool all_leaves; // or else only some, which may be all that the output depends on
    int flag_slot;   // RETAIN_GRAPH or CREATE_GRAPH if the graph is used again, or else 0
} Request;

static const Expr *weights_for(Builder *builder, const Operand *output, Fit fit) {
    return operand_fitting(builder, dtype_bit(output->dtype), fit, &output->form, ROLE_DATA, output)
        ->expr;
}

// A plain sum would give a constant gradient, which hides a mistake in moving it.
static void draw_loss(Builder *builder, const Operand *output, const Expr **arguments) {
    const Expr *loss = output->expr;
    bool is_number = output->form.rank == 0 && chance(builder, 70);
    if (!is_number && (!builder_allows(builder, OP_SUM) || chance(builder, 35))) {
        arguments[SEEDS] = list_of_one(builder, weights_for(builder, output, FIT_EXACT));
    } else if (!is_number) {
        if (builder_allows(builder, OP_MUL) && chance(builder, 50))
            loss = call_of(builder, OP_MUL, false,
                           ARGUMENTS(loss, weights_for(builder, output, FIT_INTO)));
        bool averages = builder_allows(builder, OP_MEAN) && chance(builder, 10);
        loss = call_of(builder, averages ? OP_MEAN : OP_SUM, false, ARGUMENTS(loss));
    }
    arguments[OUTPUTS] = list_of_one(builder, loss);
}

static const Expr *draw_inputs(Builder *builder, const Request *request) {
    const Expr *items[MOST_INPUTS];
    int count = 0;
    FOR_EACH_VARIABLE (variable, request->needing) {
        bool is_leaf = builder->progress.leaves & variable_bit(variable);
        if (count < MOST_INPUTS && chance(builder, !is_leaf ? 3 : request->all_leaves ? 100 : 60))
            items[count++] = builder->variables[variable]->expr;
    }
    builder_require(builder, count > 0);
    return expr_list(builder->arena, items, count);
}

static void add_call(Builder *builder, void *context) {
    const Request *request = context;
    const Expr *arguments[MAX_PARAMS] = {0}, *yes = expr_bool(builder->arena, true);
    draw_loss(builder, request->output, arguments);
    arguments[INPUTS] = draw_inputs(builder, request);
    if (request->flag_slot)
        arguments[request->flag_slot] = yes;
    if (!request->all_leaves && chance(builder, 30))
        arguments[MATERIALIZE_GRADS] = yes;
    const Expr *call = call_of(builder, op_called_just("grad"), false, arguments);
    int count = arguments[INPUTS]->count;
    bool unpacks = count > 1 || chance(builder, 70);
    for (int i = 0; i < count; i++)
        builder_define(builder, expr_picking(builder->arena, call, i, unpacks ? count : 0));
}

// Of the newest result whose gradient has a right answer.
static bool add_gradient(Builder *builder, int flag_slot) {
    Request request = {needing_gradients(builder), front(builder), true, flag_slot};
    VariableSet left = request.needing & ~builder->progress.leaves;
    for (int tries = 0; request.output && tries < TRIES_PER_CALL; tries++) {
        if (builder_attempt(builder, add_call, &request))
            return true;
        left &= ~variable_bit(request.output->expr->variable);
        request.all_leaves = !request.all_leaves;
        if (request.all_leaves)
            request.output = left ? builder->variables[newest_of(left)] : NULL;
    }
    return false;
}

static void start_from_leaves(Builder *builder) {
    if (builder->progress.statement_count == 0 && chance(builder, 70))
        for (int tries = 0; tries < TRIES_PER_STEP; tries++)
            if (builder_attempt(builder, take_first_step, NULL))
                return;
    builder->new_leaves = 0;
    builder_leaf(builder, operand_for(builder, &ANY_FLOAT));
}

static void add_part(Builder *builder, void *context) {
    int steps = *(const int *)context;
    start_from_leaves(builder);
    builder->new_leaves = ONE_OF(builder, int, 0, 50, 90);
    add_steps(builder, steps - (needing_gradients(builder) != builder->progress.leaves));
    builder->new_leaves = 0;
    int flag_slot = chance(builder, 88) ? 0 : chance(builder, 60) ? CREATE_GRAPH : RETAIN_GRAPH;
    builder_require(builder, add_gradient(builder, flag_slot));
    if (flag_slot)
        add_gradient(builder, 0);
}

int gradient_add(Builder *builder) {
    int steps = builder->swarm.steps,
        before = steps > 2 && chance(builder, 20) && step_add(builder);
    int between = steps - before - (steps > 2 && chance(builder, 35));
    between = between < MOST_STEPS ? between : MOST_STEPS;
    for (int tries = 0; tries < TRIES_PER_CASE; tries++) {
        bool added = builder_attempt(builder, add_part, &between);
        builder->new_leaves = 0;
        if (added)
            return before + between;
    }
    return before;
}

void gradient_take(Builder *builder) {
    add_gradient(builder, 0);
}
