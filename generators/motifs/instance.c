#include "generators/motifs/instance.h"

#include <stdlib.h>

#include "generators/generate/inputs.h"
#include "generators/reduce/draft.h"

// NULL if no parameter has the size as it is.
static const char *size_as_read(Arena *arena, const Motif *motif, int name) {
    for (const MotifParam *param = motif->params; param < motif->params + motif->param_count;
         param++)
        for (int axis = 0; axis < param->rank; axis++)
            if (param->sizes[axis]->kind == TERM_NAME && param->sizes[axis]->number == name)
                return arena_printf(arena, "%s.shape[%d]", param->name,
                                    param->has_leading ? axis - param->rank : axis);
    return NULL;
}

static bool is_param(const Motif *motif, const char *name) {
    for (int i = 0; i < motif->param_count; i++)
        if (word_is(motif->params[i].name, name))
            return true;
    return false;
}

// The body starts with `n = 3`, or `n = x.shape[0]`, for each name.
static void bind_sizes(Arena *arena, const Shapes *shapes, Lines *lines) {
    const Motif *motif = shapes->motif;
    for (int name = 0; name < motif->size_count; name++) {
        if (motif->sizes[name].choice_count || is_param(motif, motif->sizes[name].name))
            continue;
        const char *value = extent_is_constant(shapes->sizes[name])
                                ? arena_printf(arena, "%lld", (long long)shapes->sizes[name].in[0])
                                : size_as_read(arena, motif, name);
        if (value)
            ARENA_PUSH(arena, lines->lines, lines->count,
                       arena_printf(arena, "%s = %s", motif->sizes[name].name, value));
    }
}

// Puts the file's line in the place of the parser's own.
static bool locate(Arena *arena, const Motif *motif, int first_line, Diagnostic *diagnostic) {
    static const char IN_BODY[] = "program, line ";
    const char *message = diagnostic->message;
    long at = strncmp(message, IN_BODY, strlen(IN_BODY)) == 0
                  ? strtol(message + strlen(IN_BODY), NULL, 10) - 1 - first_line
                  : -1;
    return diagnose(diagnostic, "%s%s",
                    motif_place(arena, motif, at >= 0 ? motif->body[at].number : motif->line),
                    strchrnul(message, ':'));
}

// Writes sizes and named literals where they are used, so that a near miss can change one use.
static void inline_names(Arena *arena, Program *program, int size_count) {
    const Expr **values = ARENA_ARRAY(arena, const Expr *, program->variable_count);
    int kept = 0;
    for (int i = 0; i < program->statement_count; i++) {
        Statement statement = program->statements[i];
        statement.value = expr_substitute(arena, statement.value, values);
        if (statement.variable != NO_VARIABLE &&
            (i < size_count || statement.value->kind == EXPR_LITERAL))
            values[statement.variable] = statement.value;
        else
            program->statements[kept++] = statement;
    }
    program->statement_count = kept;
    for (int i = 0; i < program->output_count; i++)
        program->outputs[i] = expr_substitute(arena, program->outputs[i], values);
}

bool instance_parse(Arena *arena, const Shapes *shapes, Chooser *chooser, Program *program,
                    Diagnostic *diagnostic) {
    const Motif *motif = shapes->motif;
    if (motif->source) {
        *program = draft_of(arena, motif->source).program;
        return true;
    }
    Source source = {0};
    for (int i = 0; i < motif->param_count; i++)
        ARENA_PUSH(arena, source.inputs.lines, source.inputs.count,
                   arena_printf(arena, "%s: bool[]", motif->params[i].name));
    bind_sizes(arena, shapes, &source.program);
    int first_line = source.program.count;
    for (int i = 0; i < motif->body_count; i++) {
        const char *line = choices_made(arena, motif->body[i].text, chooser, diagnostic);
        if (!line)
            return diagnose_within(diagnostic, "%s",
                                   motif_place(arena, motif, motif->body[i].number));
        ARENA_PUSH(arena, source.program.lines, source.program.count, line);
    }
    if (!program_parse(arena, &source, program, diagnostic))
        return locate(arena, motif, first_line, diagnostic);
    inline_names(arena, program, first_line);
    return true;
}

// Eighths up to 2 keep products exact, and a softmax of them far from 0 and 1, so that a wrong
// rewrite shows. Finer steps seldom tie. The generator's own values bring the special ones.
typedef enum { VALUES_EIGHTHS, VALUES_FINE, VALUES_ORDINARY } Values;

static double draw_value(Builder *builder, const MotifParam *param, DType dtype, Values values) {
    int steps = values == VALUES_FINE ? 64 : 8;
    if (dtype == DTYPE_BOOL)
        return param->positive || chance(builder, 65);
    if (!dtype_is_float(dtype))
        return param->positive || dtype == DTYPE_UINT8 ? 1 + below(builder, steps + 1)
                                                       : below(builder, 2 * steps + 1) - steps;
    int count = param->positive ? steps / 4 + below(builder, 2 * steps)
                                : below(builder, 4 * steps + 1) - 2 * steps;
    return (double)count / steps;
}

static void fill_positions(Builder *builder, const MotifParam *param, Tensor *tensor,
                           int64_t size) {
    int64_t count = tensor_count(tensor);
    if (count == 0)
        return;
    int64_t row = tensor->shape.rank ? tensor->shape.dims[tensor->shape.rank - 1] : 1;
    builder_require(builder,
                    size >= (param->distinct ? row : 1) && dtype_holds(tensor->dtype, size - 1));
    Positions positions = {.distinct = param->distinct ? ALL_DISTINCT : REPEATS_ALLOWED};
    draw_positions(builder, tensor, &positions, size);
}

static void fill(Builder *builder, const MotifParam *param, Tensor *tensor, Values values) {
    if (values == VALUES_ORDINARY && !param->positive) {
        draw_elements(builder, tensor, ROLE_DATA);
        return;
    }
    for (int64_t at = 0, count = tensor_count(tensor); at < count; at++)
        element_set(tensor, at, draw_value(builder, param, tensor->dtype, values));
}

static Input declared(const Shapes *shapes, const MotifParam *param, DType dtype, int variable) {
    Form form = shapes_form(shapes, param);
    Input input = {variable, dtype, form.rank, .layout = param->layout, param->constant};
    for (int axis = 0; axis < form.rank; axis++)
        input.dims[axis].size = form.dims[axis].in[0];
    return input;
}

static void fill_runs(Builder *builder, const Shapes *shapes, Case *instance, int position,
                      Values values) {
    const MotifParam *param = &shapes->motif->params[position];
    const Input *input = &instance->program.inputs[position];
    Form form = shapes_form(shapes, param);
    for (int run = 0; run < instance->run_count; run++) {
        Tensor *tensor = &instance->runs[run].inputs[position];
        Shape shape = form_shape(&form, run);
        if (run > 0 && input->constant) {
            *tensor = instance->runs[0].inputs[position];
            continue;
        }
        *tensor = tensor_new(builder->arena, input->dtype, &shape);
        if (!param->below) {
            fill(builder, param, tensor, values);
            continue;
        }
        Extent size = shapes_size(shapes, param->below);
        fill_positions(builder, param, tensor, input->constant ? extent_least(size) : size.in[run]);
    }
}

Case instance_fill(Builder *builder, const Shapes *shapes, const DType *dtypes, Program program) {
    const Motif *motif = shapes->motif;
    Case instance = {program, builder->swarm.runs,
                     ARENA_ARRAY(builder->arena, Run, builder->swarm.runs)};
    for (int run = 0; run < instance.run_count; run++)
        instance.runs[run].inputs = ARENA_ARRAY(builder->arena, Tensor, motif->param_count);
    Values values = chance(builder, builder->swarm.special ? 50 : 20) ? VALUES_ORDINARY
                    : chance(builder, 35)                             ? VALUES_FINE
                                                                      : VALUES_EIGHTHS;
    for (int i = 0; i < motif->param_count; i++) {
        Input *input = &program.inputs[i];
        Form form = shapes_form(shapes, &motif->params[i]);
        *input = declared(shapes, &motif->params[i], dtypes[i], input->variable);
        input->constant |=
            builder->options->constants && i > 0 && form_is_static(&form) && chance(builder, 60);
        fill_runs(builder, shapes, &instance, i, values);
    }
    return instance;
}
