#include "generators/mutate/flatten.h"

#include "generators/reduce/draft.h"

typedef struct {
    Arena *arena;
    Program flat;
    const Expr **aliases; // by variable of the original: the tensor that it is another name for
} Flattener;

static void add_statement(Flattener *flattener, int variable, const Expr *value) {
    ARENA_PUSH(flattener->arena, flattener->flat.statements, flattener->flat.statement_count,
               (Statement){variable, value});
}

static const Expr *hoisted(Flattener *flattener, const Expr *expr);

static const Expr *with_flat_children(Flattener *flattener, const Expr *expr) {
    const Expr **children = ARENA_ARRAY(flattener->arena, const Expr *, expr->count);
    for (int i = 0; i < expr->count; i++)
        children[i] = i == 0 && expr_updates_index(expr)
                          ? with_flat_children(flattener, expr->children[i])
                          : hoisted(flattener, expr->children[i]);
    return expr_with_children(flattener->arena, expr, children);
}

static const Expr *hoisted(Flattener *flattener, const Expr *expr) {
    if (!expr || expr->kind == EXPR_LITERAL)
        return expr;
    if (expr->kind == EXPR_VARIABLE)
        return flattener->aliases[expr->variable] ? flattener->aliases[expr->variable] : expr;
    const Expr *flat = with_flat_children(flattener, expr);
    if (flat->type != TYPE_TENSOR)
        return flat;
    if (flat->in_place) {
        add_statement(flattener, NO_VARIABLE, flat);
        return expr_base(flat);
    }
    int variable = flattener->flat.variable_count++;
    add_statement(flattener, variable, flat);
    return expr_variable(flattener->arena, variable, TYPE_TENSOR);
}

Program program_flattened(Arena *arena, const Program *program) {
    Flattener flattener = {
        arena,
        {program->variable_count, .input_count = program->input_count, program->inputs},
        ARENA_ARRAY(arena, const Expr *, program->variable_count)};
    for (int i = 0; i < program->statement_count; i++) {
        Statement statement = program->statements[i];
        const Expr *value = hoisted(&flattener, statement.value);
        if (statement.variable == NO_VARIABLE)
            continue;
        if (value->type == TYPE_TENSOR)
            flattener.aliases[statement.variable] = value;
        else
            add_statement(&flattener, statement.variable, value);
    }
    for (int i = 0; i < program->output_count; i++) {
        const Expr *output = hoisted(&flattener, program->outputs[i]);
        ARENA_PUSH(arena, flattener.flat.outputs, flattener.flat.output_count, output);
    }
    return flattener.flat;
}
