#include "corpus/case/program.h"

#include <string.h>

#include "corpus/case/name_table.h"

static const Expr *renumbered(Arena *arena, const Expr *expr, const int *numbers) {
    if (!expr || expr->kind == EXPR_LITERAL)
        return expr;
    if (expr->kind == EXPR_VARIABLE)
        return expr_variable(arena, numbers[expr->variable], expr->type);
    const Expr **children = ARENA_ARRAY(arena, const Expr *, expr->count);
    for (int i = 0; i < expr->count; i++)
        children[i] = renumbered(arena, expr->children[i], numbers);
    return expr_with_children(arena, expr, children);
}

static const char *numbered_name(Arena *arena, char letter, int number) {
    Text name = {arena};
    text_add_char(&name, letter);
    text_add_int(&name, number);
    return text_string(&name);
}

static void rename_dims(Arena *arena, Input *input, NameTable *seen) {
    for (int axis = 0; axis < input->rank; axis++) {
        Dim *dim = &input->dims[axis];
        if (!dim->name)
            continue;
        if (name_table_get(seen, dim->name) < 0)
            name_table_set(seen, dim->name, (int)seen->count);
        dim->name = numbered_name(arena, 'n', name_table_get(seen, dim->name));
    }
}

Program program_renamed(Arena *arena, const Program *program) {
    Program renamed = {.input_count = program->input_count};
    renamed.inputs = ARENA_ARRAY(arena, Input, program->input_count);
    int *numbers = ARENA_ARRAY(arena, int, program->variable_count);
    NameTable dims = {arena};
    for (int i = 0; i < program->input_count; i++) {
        renamed.inputs[i] = program->inputs[i];
        renamed.inputs[i].variable = numbers[program->inputs[i].variable] = i;
        ARENA_PUSH(arena, renamed.names, renamed.variable_count, numbered_name(arena, 'x', i));
        rename_dims(arena, &renamed.inputs[i], &dims);
    }
    for (int i = 0; i < program->statement_count; i++) {
        Statement statement = program->statements[i];
        statement.value = renumbered(arena, statement.value, numbers);
        if (statement.variable != NO_VARIABLE) {
            numbers[statement.variable] = renamed.variable_count;
            statement.variable = renamed.variable_count;
            const char *name = numbered_name(arena, 't', statement.variable - renamed.input_count);
            ARENA_PUSH(arena, renamed.names, renamed.variable_count, name);
        }
        ARENA_PUSH(arena, renamed.statements, renamed.statement_count, statement);
    }
    for (int i = 0; i < program->output_count; i++)
        ARENA_PUSH(arena, renamed.outputs, renamed.output_count,
                   renumbered(arena, program->outputs[i], numbers));
    return renamed;
}

static bool layout_equal(const Layout *a, const Layout *b, int rank) {
    if (!a || !b)
        return a == b;
    for (int axis = 0; axis < rank; axis++)
        if (a->order[axis] != b->order[axis] || a->steps[axis] != b->steps[axis])
            return false;
    return a->offset == b->offset;
}

bool dim_equal(const Dim *a, const Dim *b) {
    return a->name && b->name ? strcmp(a->name, b->name) == 0
                              : a->name == b->name && a->size == b->size;
}

static bool input_equal(const Input *a, const Input *b) {
    if (a->variable != b->variable || a->dtype != b->dtype || a->rank != b->rank)
        return false;
    for (int axis = 0; axis < a->rank; axis++)
        if (!dim_equal(&a->dims[axis], &b->dims[axis]))
            return false;
    return a->constant == b->constant && layout_equal(a->layout, b->layout, a->rank);
}

bool program_equal(const Program *a, const Program *b) {
    bool equal = a->variable_count == b->variable_count && a->input_count == b->input_count &&
                 a->statement_count == b->statement_count && a->output_count == b->output_count;
    for (int i = 0; equal && i < a->variable_count; i++)
        equal = strcmp(a->names[i], b->names[i]) == 0;
    for (int i = 0; equal && i < a->input_count; i++)
        equal = input_equal(&a->inputs[i], &b->inputs[i]);
    for (int i = 0; equal && i < a->statement_count; i++)
        equal = a->statements[i].variable == b->statements[i].variable &&
                expr_equal(a->statements[i].value, b->statements[i].value);
    for (int i = 0; equal && i < a->output_count; i++)
        equal = expr_equal(a->outputs[i], b->outputs[i]);
    return equal;
}

static int count_operators(const Expr *expr) {
    if (!expr)
        return 0;
    int count = expr->kind == EXPR_CALL && expr->type == TYPE_TENSOR;
    for (int i = 0; i < expr->count; i++)
        count += count_operators(expr->children[i]);
    return count;
}

int program_operator_count(const Program *program) {
    int count = 0;
    for (int i = 0; i < program->statement_count; i++)
        count += count_operators(program->statements[i].value);
    for (int i = 0; i < program->output_count; i++)
        count += count_operators(program->outputs[i]);
    return count;
}

static bool calls(const Expr *expr, OpId op) {
    bool found = expr && expr_is_call(expr, op);
    for (int i = 0; expr && !found && i < expr->count; i++)
        found = calls(expr->children[i], op);
    return found;
}

bool program_calls(const Program *program, OpId op) {
    for (int i = 0; i < program->statement_count; i++)
        if (calls(program->statements[i].value, op))
            return true;
    for (int i = 0; i < program->output_count; i++)
        if (calls(program->outputs[i], op))
            return true;
    return false;
}
