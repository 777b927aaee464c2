#include "generators/generate/finish.h"

#include "corpus/case/printer.h"
#include "generators/reduce/draft.h"
#include "oracles/vagueness.h"

static bool has_elements(const Builder *builder, VariableSet tensors) {
    FOR_EACH_VARIABLE (variable, tensors)
        if (extent_most(form_count(&builder->variables[variable]->form)) > 0)
            return true;
    return false;
}

// Every value that nothing depends on, so that no statement is dead; and at times more.
static VariableSet choose_outputs(Builder *builder) {
    const Progress *progress = &builder->progress;
    VariableSet outputs = progress->pending & progress->tensors & ~progress->inputs;
    FOR_EACH_VARIABLE (variable, progress->tensors & ~outputs) {
        VariableSet bit = variable_bit(variable);
        // A written input is compared whether or not it is returned.
        int rate = !(progress->inputs & bit) ? builder->swarm.extra_outputs
                   : progress->pending & bit ? 40
                                             : builder->swarm.extra_outputs / 10;
        outputs |= chance(builder, rate) ? bit : 0;
    }
    return outputs ? outputs : progress->pending & progress->tensors;
}

static const Expr *substituted(Arena *arena, const Expr *expr, const Statement *definition) {
    if (!expr || expr->kind == EXPR_LITERAL)
        return expr;
    if (expr->kind == EXPR_VARIABLE)
        return expr->variable == definition->variable ? definition->value : expr;
    const Expr **children = ARENA_ARRAY(arena, const Expr *, expr->count);
    bool changed = false;
    for (int i = 0; i < expr->count; i++) {
        children[i] = substituted(arena, expr->children[i], definition);
        changed |= children[i] != expr->children[i];
    }
    return changed ? expr_with_children(arena, expr, children) : expr;
}

// `t += v` needs its name.
static bool is_updated(const Expr *value, int variable) {
    return value->in_place && value->spelling == SPELL_SYMBOL && value->op != OP_SETITEM &&
           value->children[0]->kind == EXPR_VARIABLE && value->children[0]->variable == variable;
}

// Moves some values that are used once into the very next statement, as people write them.
static void nest_statements(Builder *builder, Program *program, const int *uses) {
    int kept = 0;
    for (int i = 0; i < program->statement_count; i++) {
        Statement statement = program->statements[i];
        const Statement *previous = kept > 0 ? &program->statements[kept - 1] : NULL;
        if (previous && previous->variable != NO_VARIABLE && uses[previous->variable] == 1 &&
            previous->value->type == TYPE_TENSOR && previous->value->depth < 3 &&
            !expr_writes(previous->value) && !previous->value->unpacked &&
            !statement.value->unpacked && !is_updated(statement.value, previous->variable) &&
            chance(builder, 25)) {
            const Expr *nested = substituted(builder->arena, statement.value, previous);
            kept -= nested != statement.value;
            statement.value = nested;
        }
        program->statements[kept++] = statement;
    }
    program->statement_count = kept;
}

static bool has_unused_variable(const Builder *builder, const int *uses) {
    for (int variable = 0; variable < builder->progress.variable_count; variable++)
        if (uses[variable] == 0 && !(builder->progress.spare & variable_bit(variable)))
            return true;
    return false;
}

static bool write_program(Builder *builder, VariableSet outputs, Program *program) {
    const Progress *progress = &builder->progress;
    *program = (Program){progress->variable_count, .input_count = progress->input_count,
                         builder->inputs, progress->statement_count, builder->statements};
    FOR_EACH_VARIABLE (variable, outputs)
        for (int copies = chance(builder, 1) ? 2 : 1; copies > 0; copies--)
            ARENA_PUSH(builder->arena, program->outputs, program->output_count,
                       builder->variables[variable]->expr);
    const int *uses = program_count_uses(builder->arena, program);
    nest_statements(builder, program, uses);
    return !has_unused_variable(builder, uses);
}

static bool read_variable(Builder *builder, int run, int variable, Expected *expected) {
    const View *view = builder->variables[variable]->views[run];
    return interpreter_read(&builder->machines[run], view, expected) == STATUS_OK &&
           !vagueness_describe(builder->arena, expected);
}

static bool read_run(Builder *builder, const Program *program, int run, RunExpectation *expected) {
    expected->outputs = ARENA_ARRAY(builder->arena, Expected, program->output_count);
    expected->inputs_after = ARENA_ARRAY(builder->arena, Expected, program->input_count);
    for (int i = 0; i < program->output_count; i++)
        if (!read_variable(builder, run, program->outputs[i]->variable, &expected->outputs[i]))
            return false;
    for (int i = 0; i < program->input_count; i++)
        if (!read_variable(builder, run, program->inputs[i].variable, &expected->inputs_after[i]))
            return false;
    return true;
}

static bool store_runs(Builder *builder, const Program *program, Generated *generated) {
    Arena *arena = builder->arena;
    Case *subject = &generated->subject;
    // With no input, every run would be the same.
    *subject =
        (Case){program_renamed(arena, program), program->input_count > 0 ? builder->swarm.runs : 1};
    subject->origin = builder->progress.origin;
    subject->runs = ARENA_ARRAY(arena, Run, subject->run_count);
    generated->expectation.runs = ARENA_ARRAY(arena, RunExpectation, subject->run_count);
    for (int run = 0; run < subject->run_count; run++) {
        RunExpectation *expected = &generated->expectation.runs[run];
        if (!read_run(builder, program, run, expected))
            return false;
        subject->runs[run].inputs = ARENA_ARRAY(arena, Tensor, program->input_count);
        for (int i = 0; i < program->input_count; i++)
            subject->runs[run].inputs[i] = builder->input_data[i][run];
        run_store_expected(arena, subject, run, expected);
    }
    return true;
}

// Only the calls on tensors count, since the parser may fold arithmetic on numbers.
static bool has_same_calls(const Expr *a, const Expr *b) {
    if (!a || !b)
        return a == b;
    if (a->type != TYPE_TENSOR && a->type != TYPE_LIST)
        return a->type == b->type;
    if (a->kind != b->kind || a->count != b->count || (a->kind == EXPR_CALL && a->op != b->op))
        return false;
    for (int i = 0; i < a->count; i++)
        if (!has_same_calls(a->children[i], b->children[i]))
            return false;
    return true;
}

// A near miss may give a call arguments that cannot be written together, as a step without a start.
static bool reads_back(Arena *arena, const Program *program) {
    Source source = program_print(arena, program);
    Program read;
    Diagnostic unused;
    bool same = program_parse(arena, &source, &read, &unused) &&
                read.statement_count == program->statement_count;
    for (int i = 0; same && i < read.statement_count; i++)
        same = has_same_calls(program->statements[i].value, read.statements[i].value);
    return same;
}

bool finish_case(Builder *builder, Generated *generated) {
    VariableSet outputs = choose_outputs(builder);
    FOR_EACH_VARIABLE (variable, outputs | builder->progress.inputs)
        if (builder->variables[variable]->dtype == DTYPE_BOOL)
            builder_note(builder, PROFILE_BOOL);
    if (!outputs || !(builder->progress.profiles >> builder->options->profile & 1))
        return false;
    if (!has_elements(builder, outputs) && chance(builder, 50))
        return false;
    Program program;
    return write_program(builder, outputs, &program) &&
           generator_options_are_met(builder->options, &program) &&
           store_runs(builder, &program, generated) &&
           (!builder->progress.has_near_miss ||
            reads_back(builder->arena, &generated->subject.program));
}
