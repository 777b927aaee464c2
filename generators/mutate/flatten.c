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

// `t.detach().requires_grad_()` makes a new tensor, and writes to none.
static bool makes_leaf(const Expr *expr) {
    return expr->kind == EXPR_CALL && word_is(OPS[expr->op].name, "requires_grad_") &&
           expr->children[0]->kind == EXPR_CALL &&
           word_is(OPS[expr->children[0]->op].name, "detach");
}

static const Expr *with_flat_children(Flattener *flattener, const Expr *expr) {
    const Expr **children = ARENA_ARRAY(flattener->arena, const Expr *, expr->count);
    for (int i = 0; i < expr->count; i++)
        children[i] = i == 0 && (expr_updates_index(expr) || makes_leaf(expr))
                          ? with_flat_children(flattener, expr->children[i])
                          : hoisted(flattener, expr->children[i]);
    return expr_with_children(flattener->arena, expr, children);
}

static const Expr *named(Flattener *flattener, const Expr *flat) {
    int variable = flattener->flat.variable_count++;
    add_statement(flattener, variable, flat);
    return expr_variable(flattener->arena, variable, TYPE_TENSOR);
}

static const Expr *hoisted(Flattener *flattener, const Expr *expr) {
    if (!expr || expr->kind == EXPR_LITERAL)
        return expr;
    if (expr->kind == EXPR_VARIABLE)
        return flattener->aliases[expr->variable] ? flattener->aliases[expr->variable] : expr;
    const Expr *flat = with_flat_children(flattener, expr);
    if (flat->type != TYPE_TENSOR)
        return flat;
    if (flat->in_place && !makes_leaf(flat)) {
        add_statement(flattener, NO_VARIABLE, flat);
        return expr_base(flat);
    }
    return named(flattener, flat);
}

// The items of one unpacking share their call, so its arguments are hoisted once.
static const Expr *flat_value(Flattener *flattener, const Program *program, int position) {
    const Expr *value = program->statements[position].value;
    if (position == 0 || !flattener->flat.statements ||
        !expr_unpacks_after(program->statements[position - 1].value, value))
        return hoisted(flattener, value);
    const Expr *call = flattener->flat.statements[flattener->flat.statement_count - 1].value;
    call = expr_picking(flattener->arena, call, value->result, value->unpacked);
    return call->type == TYPE_TENSOR ? named(flattener, call) : call;
}

Program program_flattened(Arena *arena, const Program *program) {
    Flattener flattener = {
        arena,
        {program->variable_count, .input_count = program->input_count, program->inputs},
        ARENA_ARRAY(arena, const Expr *, program->variable_count)};
    for (int i = 0; i < program->statement_count; i++) {
        Statement statement = program->statements[i];
        const Expr *value = flat_value(&flattener, program, i);
        if (value->type != TYPE_TENSOR)
            add_statement(&flattener, statement.variable, value);
        else if (statement.variable != NO_VARIABLE)
            flattener.aliases[statement.variable] = value;
    }
    for (int i = 0; i < program->output_count; i++) {
        const Expr *output = hoisted(&flattener, program->outputs[i]);
        ARENA_PUSH(arena, flattener.flat.outputs, flattener.flat.output_count, output);
    }
    return flattener.flat;
}
