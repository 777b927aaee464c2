#include "generators/generate/step.h"

#include "generators/generate/rules.h"
#include "generators/reduce/draft.h"

enum { TRIES_PER_OPERATOR = 4, OPERATORS_PER_STEP = 6 };

typedef struct {
    OpId op;
    const Operand *preferred;
} Choice;

static void apply_choice(Builder *builder, void *context) {
    const Choice *choice = context;
    rules_apply(builder, choice->op, choice->preferred);
}

// The same expression twice, perhaps with a write between: a compiler must merge them or not.
static void repeat_statement(Builder *builder, void *context) {
    (void)context;
    const Statement *earlier =
        &builder->statements[below(builder, builder->progress.statement_count)];
    builder_require(builder,
                    earlier->variable != NO_VARIABLE && earlier->value->type == TYPE_TENSOR);
    const Expr *value = earlier->value;
    const Operand *again = builder_define(
        builder, value->picks ? expr_picking(builder->arena, value, value->result, 0) : value);
    builder_require(builder, builder_can_read(builder, again));
}

static bool is_in_group(OpId op, int group) {
    return (int)OPS[op].group == group;
}

static bool has_form(OpId op, int form) {
    return OPS[op].forms & (unsigned)form;
}

// The last operator again, or one of its group, on its result.
static bool choose_link(Builder *builder, Choice *choice) {
    const Statement *last = &builder->statements[builder->progress.statement_count - 1];
    if (last->variable == NO_VARIABLE || last->value->type != TYPE_TENSOR)
        return false;
    if (!builder->swarm.op_weights[last->value->op] && op_is_composite(last->value->op))
        return false;
    *choice = (Choice){last->value->op, builder->variables[last->variable]};
    if (chance(builder, 55))
        return true;
    int sibling =
        swarm_draw_op(&builder->swarm, builder->random, is_in_group, (int)OPS[choice->op].group);
    choice->op = sibling >= 0 ? (OpId)sibling : choice->op;
    return true;
}

// A write to what the last statement read: its result must not see the new contents, unless it is a
// view.
static bool choose_overwrite(Builder *builder, Choice *choice) {
    const Statement *last = &builder->statements[builder->progress.statement_count - 1];
    const Expr *source = last->value->type == TYPE_TENSOR ? expr_base(last->value) : NULL;
    if (last->variable == NO_VARIABLE || !source ||
        !(builder->progress.tensors & variable_bit(source->variable)))
        return false;
    int op = swarm_draw_op(&builder->swarm, builder->random, has_form, FORM_ALWAYS_WRITES);
    *choice = (Choice){(OpId)op, builder->variables[source->variable]};
    return op >= 0;
}

static bool choose(Builder *builder, Choice *choice) {
    if (builder->progress.statement_count > 0 && chance(builder, builder->swarm.overwrites) &&
        choose_overwrite(builder, choice))
        return true;
    if (builder->progress.statement_count > 0 && chance(builder, builder->swarm.chains) &&
        choose_link(builder, choice))
        return true;
    int op = swarm_draw_op(&builder->swarm, builder->random, NULL, 0);
    *choice = (Choice){(OpId)op};
    return op >= 0;
}

// An operator gets several tries, or those that are hard to satisfy would be rare.
bool step_add_call(Builder *builder, OpId op, const Operand *preferred) {
    for (int tries = 0; tries < TRIES_PER_OPERATOR; tries++)
        if (builder_attempt(builder, apply_choice, &(Choice){op, preferred}))
            return true;
    return false;
}

bool step_add_on(Builder *builder, const Operand *preferred) {
    for (int drawn = 0; drawn < OPERATORS_PER_STEP; drawn++) {
        int op = swarm_draw_op(&builder->swarm, builder->random, NULL, 0);
        if (op >= 0 && step_add_call(builder, (OpId)op, preferred))
            return true;
    }
    return false;
}

bool step_add(Builder *builder) {
    if (builder->progress.statement_count > 0 && chance(builder, 3) &&
        builder_attempt(builder, repeat_statement, NULL))
        return true;
    Choice choice;
    for (int drawn = 0; drawn < OPERATORS_PER_STEP && choose(builder, &choice); drawn++)
        if (step_add_call(builder, choice.op, choice.preferred))
            return true;
    return false;
}
