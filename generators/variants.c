#include "generators/variants.h"

#include "generators/mutate/flatten.h"
#include "generators/reduce/calls.h"
#include "generators/reduce/capture.h"

static bool finish(Arena *arena, const Case *draft, Variant *variant) {
    Diagnostic invalid;
    return draft->program.output_count > 0 && case_rebuild(arena, draft, &variant->subject) &&
           reference_expect(arena, &variant->subject, &variant->expectation, &invalid) &&
           !expectation_inconclusive(&variant->subject, &variant->expectation);
}

static bool prune_and_finish(Arena *arena, Case *draft, Variant *variant) {
    draft_prune(arena, draft);
    return finish(arena, draft, variant);
}

bool variant_flattened(Arena *arena, const Case *subject, Variant *variant) {
    Case draft = *subject;
    draft.program = program_flattened(arena, &subject->program);
    return finish(arena, &draft, variant);
}

// What a draft returns, each variable once.
typedef struct {
    int count;
    const Expr **items;
} Outputs;

static void add_output(Arena *arena, Outputs *outputs, const Expr *variable) {
    for (int i = 0; i < outputs->count; i++)
        if (expr_equal(outputs->items[i], variable))
            return;
    ARENA_PUSH(arena, outputs->items, outputs->count, variable);
}

static void add_operands(Arena *arena, Outputs *outputs, const Expr *expr, const bool *wanted) {
    if (expr && expr->kind == EXPR_VARIABLE && wanted[expr->variable])
        add_output(arena, outputs, expr);
    for (int slot = 0; expr && slot < expr->count; slot++)
        add_operands(arena, outputs, expr->children[slot], wanted);
}

// Takes out the statements that `goes` marks. Whoever reads one's result reads an input instead.
static bool take_out(Arena *arena, const Case *flat, const bool *goes, Outputs outputs,
                     Variant *variant) {
    Case draft = draft_of(arena, flat);
    Program *program = &draft.program;
    program->outputs = outputs.items;
    program->output_count = outputs.count;
    program->statement_count = 0;
    for (int i = 0; i < flat->program.statement_count; i++)
        if (!goes[i])
            program->statements[program->statement_count++] = flat->program.statements[i];
    const int *uses = program_count_uses(arena, program);
    for (int i = 0; i < flat->program.statement_count; i++) {
        Statement statement = flat->program.statements[i];
        Capture capture;
        if (!goes[i] || statement.variable == NO_VARIABLE || !uses[statement.variable])
            continue;
        if (!capture_call(arena, flat, statement.value, &capture))
            return false;
        const Expr *input = capture_as_input(arena, &draft, capture.tensors, false);
        draft_substitute(arena, &draft, 0, statement.variable, input);
    }
    return prune_and_finish(arena, &draft, variant);
}

bool variant_isolating(Arena *arena, const Case *flat, const bool *chosen, Variant *variant) {
    const Program *program = &flat->program;
    bool *goes = ARENA_ARRAY(arena, bool, program->statement_count);
    Outputs outputs = {0};
    for (int i = 0; i < program->statement_count; i++) {
        Statement statement = program->statements[i];
        goes[i] = !chosen[i] && statement.value->type == TYPE_TENSOR;
        if (!chosen[i])
            continue;
        const Expr *result = statement.variable == NO_VARIABLE
                                 ? expr_base(statement.value)
                                 : expr_variable(arena, statement.variable, TYPE_TENSOR);
        if (result)
            add_output(arena, &outputs, result);
    }
    return take_out(arena, flat, goes, outputs, variant);
}

bool variant_cutting(Arena *arena, const Case *flat, const bool *chosen, Variant *variant) {
    const Program *program = &flat->program;
    bool *stays = ARENA_ARRAY(arena, bool, program->variable_count);
    Outputs outputs = {0};
    for (int i = 0; i < program->output_count; i++)
        ARENA_PUSH(arena, outputs.items, outputs.count, program->outputs[i]);
    for (int i = 0; i < program->statement_count; i++) {
        Statement statement = program->statements[i];
        if (chosen[i])
            add_operands(arena, &outputs, statement.value, stays);
        else if (statement.variable != NO_VARIABLE)
            stays[statement.variable] = statement.value->type == TYPE_TENSOR;
    }
    return take_out(arena, flat, chosen, outputs, variant);
}

bool variant_isolating_input(Arena *arena, const Case *subject, int input, Variant *variant) {
    Case draft = draft_of(arena, subject);
    draft.program.statement_count = 0;
    draft.program.output_count = 1;
    draft.program.outputs[0] =
        expr_variable(arena, subject->program.inputs[input].variable, TYPE_TENSOR);
    return prune_and_finish(arena, &draft, variant);
}

bool variant_cutting_input(Arena *arena, const Case *subject, int input, Variant *variant) {
    Case draft = draft_of(arena, subject);
    const Input old = draft.program.inputs[input];
    draft.program.inputs[input].layout = NULL;
    draft.program.inputs[input].constant = false;
    if (old.dtype == DTYPE_FLOAT32)
        return (old.layout || old.constant) && finish(arena, &draft, variant);
    draft_retype_input(arena, &draft, input, DTYPE_FLOAT32);
    const Expr *converted = draft_add_variable(arena, &draft);
    draft_substitute(arena, &draft, 0, old.variable, converted);
    const Expr *cast = plain_call(
        arena, OP_TO,
        ARGUMENTS(expr_variable(arena, old.variable, TYPE_TENSOR), expr_dtype(arena, old.dtype)));
    draft_insert_statement(arena, &draft, 0, (Statement){converted->variable, cast});
    return finish(arena, &draft, variant);
}

bool variant_retyped(Arena *arena, const Case *subject, DType from, DType to, Variant *variant) {
    Case draft = draft_of(arena, subject);
    draft_retype(arena, &draft, from, to);
    return finish(arena, &draft, variant);
}

static bool refill(Arena *arena, const Refilling *refilling, int start, Tensor *tensor) {
    enum { MOST_ELEMENTS = 1 << 13 };
    const Tensor old = *tensor;
    Shape shape = old.shape;
    for (int axis = 0; axis < shape.rank; axis++)
        shape.dims[axis] += shape.dims[axis] ? refilling->growth : 0;
    if (shape_count(&shape) > MOST_ELEMENTS)
        return false;
    *tensor = tensor_new(arena, old.dtype, &shape);
    for (int64_t at = 0; at < tensor_count(tensor); at++)
        element_set(tensor, at,
                    old.dtype == refilling->dtype
                        ? refilling->values[(start + at) % refilling->count]
                        : element_value(&old, at % tensor_count(&old)));
    return true;
}

bool variant_refilled(Arena *arena, const Case *subject, const Refilling *refilling,
                      Variant *variant) {
    const Program *program = &subject->program;
    Case draft = {*program, refilling->runs, ARENA_ARRAY(arena, Run, refilling->runs),
                  .settings = subject->settings};
    for (int run = 0; run < draft.run_count; run++) {
        Tensor *inputs = draft.runs[run].inputs = ARENA_ARRAY(arena, Tensor, program->input_count);
        draft.runs[run].aliases = subject->runs[run % subject->run_count].aliases;
        for (int i = 0; i < program->input_count; i++) {
            inputs[i] = subject->runs[run % subject->run_count].inputs[i];
            if (!refill(arena, refilling, 3 * i + (program->inputs[i].constant ? 0 : run),
                        &inputs[i]))
                return false;
        }
    }
    return finish(arena, &draft, variant);
}

typedef struct {
    OpId from, to;
    bool changed;
} Exchange;

static const Expr *map_operator(Arena *arena, void *context, const Site *site, const Expr *mapped) {
    (void)site;
    Exchange *exchange = context;
    const Expr *call = expr_is_call(mapped, exchange->from) && !mapped->in_place
                           ? call_as_operator(arena, mapped, exchange->to)
                           : NULL;
    exchange->changed |= call != NULL;
    return call ? call : mapped;
}

bool variant_with_operator(Arena *arena, const Case *subject, OpId from, OpId to,
                           Variant *variant) {
    Case draft = draft_of(arena, subject);
    Exchange exchange = {from, to};
    draft_map(arena, &draft, 0, map_operator, &exchange);
    return exchange.changed && finish(arena, &draft, variant);
}
