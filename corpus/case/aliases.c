#include "corpus/case/aliases.h"

bool run_has_aliases(const Program *program, const Run *run) {
    return !runs_alias_alike(program, run, &(Run){0});
}

bool case_has_aliases(const Case *subject) {
    for (int run = 0; run < subject->run_count; run++)
        if (run_has_aliases(&subject->program, &subject->runs[run]))
            return true;
    return false;
}

bool runs_alias_alike(const Program *program, const Run *a, const Run *b) {
    for (int i = 0; a->aliases != b->aliases && i < program->input_count; i++) {
        Alias one = run_alias(a, i), other = run_alias(b, i);
        if (one.kind != other.kind || (one.kind != ALIAS_NONE && one.of != other.of))
            return false;
    }
    return true;
}

bool *aliases_linked(Arena *arena, const Case *subject, int input) {
    bool *linked = ARENA_ARRAY(arena, bool, subject->program.input_count);
    linked[input] = true;
    for (bool grown = true; grown;) {
        grown = false;
        for (const Run *run = subject->runs; run < subject->runs + subject->run_count; run++) {
            for (int i = 0; run->aliases && i < subject->program.input_count; i++) {
                Alias alias = run->aliases[i];
                if (alias.kind != ALIAS_NONE && linked[i] != linked[alias.of])
                    grown = linked[i] = linked[alias.of] = true;
            }
        }
    }
    return linked;
}

static bool lie_alike(const Layout *a, const Layout *b, const Shape *shape) {
    Shape strides = {shape->rank}, others = {shape->rank};
    layout_strides(a, shape, strides.dims);
    layout_strides(b, shape, others.dims);
    return shape_equal(&strides, &others) && (a ? a->offset : 0) == (b ? b->offset : 0);
}

const char *alias_obstacle(const Program *program, const Run *run, int input, int other) {
    const Input *a = &program->inputs[input], *b = &program->inputs[other];
    const Tensor *tensor = &run->inputs[input];
    if (a->constant || b->constant)
        return "a constant belongs to the model";
    if (tensor->dtype != run->inputs[other].dtype)
        return "their dtypes differ";
    if (!shape_equal(&tensor->shape, &run->inputs[other].shape))
        return "their shapes differ";
    return lie_alike(a->layout, b->layout, &tensor->shape) ? NULL : "their layouts differ";
}

const char *alias_text(Arena *arena, const Program *program, Alias alias) {
    return arena_printf(arena, "%s%s", program_input_name(program, alias.of),
                        alias.kind == ALIAS_VIEW ? ALIAS_VIEW_SUFFIX : "");
}

const Expr *alias_expr(Arena *arena, const Program *program, Alias alias) {
    const Expr *base = expr_variable(arena, program->inputs[alias.of].variable, TYPE_TENSOR);
    if (alias.kind != ALIAS_VIEW)
        return base;
    return expr_call(arena, OP_GETITEM, SPELL_SYMBOL, false, ARGUMENTS(base, expr_ellipsis(arena)));
}

const char *aliases_comments(Arena *arena, const Case *subject) {
    const Program *program = &subject->program;
    Text text = {arena};
    for (int run = 0; run < subject->run_count; run++) {
        for (int i = 0; i < program->input_count; i++) {
            Alias alias = run_alias(&subject->runs[run], i);
            if (alias.kind != ALIAS_NONE)
                text_printf(&text, "# in run %d, %s is %s\n", run + 1,
                            program_input_name(program, i), alias_text(arena, program, alias));
        }
    }
    return text_string(&text);
}

static bool reshapes_in_place(const Expr *expr) {
    for (int i = 0; expr && i < expr->count; i++)
        if (reshapes_in_place(expr->children[i]))
            return true;
    return expr && expr->kind == EXPR_CALL && expr->in_place && op_reshapes_in_place(expr->op);
}

// After a call such as `t_()`, a view's final state cannot be told from that of its base.
static bool is_returned(const Program *program, Alias alias) {
    if (alias.kind != ALIAS_VIEW)
        return false;
    bool reshapes = false;
    for (int i = 0; i < program->statement_count; i++)
        reshapes |= reshapes_in_place(program->statements[i].value);
    for (int i = 0; i < program->output_count; i++)
        reshapes |= reshapes_in_place(program->outputs[i]);
    return reshapes;
}

static Program inlined_program(Arena *arena, const Program *program, const Run *run) {
    Program inlined = {program->variable_count, program->names};
    for (int i = 0; i < program->output_count; i++)
        ARENA_PUSH(arena, inlined.outputs, inlined.output_count, program->outputs[i]);
    for (int i = 0; i < program->input_count; i++) {
        Alias alias = run_alias(run, i);
        if (alias.kind == ALIAS_NONE)
            ARENA_PUSH(arena, inlined.inputs, inlined.input_count, program->inputs[i]);
        else
            ARENA_PUSH(arena, inlined.statements, inlined.statement_count,
                       (Statement){program->inputs[i].variable, alias_expr(arena, program, alias)});
        if (is_returned(program, alias))
            ARENA_PUSH(arena, inlined.outputs, inlined.output_count,
                       expr_variable(arena, program->inputs[i].variable, TYPE_TENSOR));
    }
    for (int i = 0; i < program->statement_count; i++)
        ARENA_PUSH(arena, inlined.statements, inlined.statement_count, program->statements[i]);
    return inlined;
}

Case aliases_inlined(Arena *arena, const Case *subject, int first_run) {
    const Program *program = &subject->program;
    const Run *first = &subject->runs[first_run], *end = subject->runs + subject->run_count;
    Case inlined = {inlined_program(arena, program, first), .settings = subject->settings};
    for (const Run *run = first; run < end && runs_alias_alike(program, first, run); run++) {
        Tensor *inputs = ARENA_ARRAY(arena, Tensor, inlined.program.input_count);
        for (int i = 0, kept = 0; i < program->input_count; i++)
            if (run_alias(run, i).kind == ALIAS_NONE)
                inputs[kept++] = run->inputs[i];
        ARENA_PUSH(arena, inlined.runs, inlined.run_count, (Run){inputs});
    }
    return inlined;
}

InlinedPlace *aliases_inlined_places(Arena *arena, const Program *program, const Run *run) {
    InlinedPlace *places = ARENA_ARRAY(arena, InlinedPlace, program->input_count);
    for (int i = 0, inputs = 0, outputs = program->output_count; i < program->input_count; i++) {
        Alias alias = run_alias(run, i);
        places[i] = alias.kind == ALIAS_NONE      ? (InlinedPlace){true, inputs++}
                    : is_returned(program, alias) ? (InlinedPlace){false, outputs++}
                                                  : places[alias.of];
    }
    return places;
}

RunResult aliases_restored(Arena *arena, const Program *program, const Run *run,
                           const RunResult *inlined) {
    const InlinedPlace *places = aliases_inlined_places(arena, program, run);
    RunResult result = *inlined;
    result.inputs_after = ARENA_ARRAY(arena, Tensor, program->input_count);
    for (int i = 0; i < program->input_count; i++) {
        int at = places[i].position;
        result.inputs_after[i] = places[i].in_input           ? inlined->inputs_after[at]
                                 : at < inlined->output_count ? inlined->outputs[at]
                                                              : run->inputs[i];
        result.output_count -= result.output_count > 0 && is_returned(program, run_alias(run, i));
    }
    return result;
}
