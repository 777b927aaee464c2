// Steps that shorten an expression and keep its operators: operands, arguments, literals, names.
#include <math.h>

#include "generators/reduce/reducer.h"

static bool try_operand(Reducer *reducer, const Site *site, const Expr *operand) {
    if (!operand)
        return false;
    for (int i = 0; operand->kind == EXPR_LIST && i < operand->count; i++)
        if (try_operand(reducer, site, operand->children[i]))
            return true;
    bool wants_tensor = site->expr->type == TYPE_TENSOR;
    bool fits = wants_tensor ? operand->type == TYPE_TENSOR
                             : type_is_scalar(operand->type) && operand->kind != EXPR_LITERAL;
    return fits && reducer_try_at(reducer, site, operand);
}

bool replace_by_operand(Reducer *reducer, const Site *site) {
    const Expr *call = site->expr;
    if (call->kind != EXPR_CALL ||
        (call->in_place && site_is_statement(&reducer->best.program, site)))
        return false;
    for (int slot = 0; slot < call->count; slot++)
        if (try_operand(reducer, site, call->children[slot]))
            return true;
    return false;
}

// Moves the values of statements `first` to `last` to where they are read, if that repeats no
// work and moves no write. One that moves past a write changes the case, which is judged anew.
static bool try_inlining(Reducer *reducer, int first, int last) {
    Arena *arena = reducer->drafts;
    Case draft = reducer_draft(reducer);
    Program *program = &draft.program;
    int *uses = program_count_uses(arena, program), kept = 0;
    const Expr **values = ARENA_ARRAY(arena, const Expr *, program->variable_count);
    for (int i = 0; i < program->statement_count; i++) {
        Statement statement = program->statements[i];
        bool is_leaf = statement.value->count == 0;
        statement.value = expr_substitute(arena, statement.value, values);
        if (i >= first && i <= last && statement.variable != NO_VARIABLE &&
            (uses[statement.variable] == 1 || (is_leaf && statement.value->count == 0)) &&
            statement.value->depth < MAX_NESTING / 4 && !expr_writes(statement.value))
            values[statement.variable] = statement.value;
        else
            program->statements[kept++] = statement;
    }
    program->statement_count = kept;
    for (int i = 0; i < program->output_count; i++)
        program->outputs[i] = expr_substitute(arena, program->outputs[i], values);
    return reducer_try(reducer, draft);
}

bool inline_all_variables(Reducer *reducer) {
    return try_inlining(reducer, 0, MAX_STATEMENTS);
}

bool inline_variable(Reducer *reducer, const Site *site) {
    return site_is_statement(&reducer->best.program, site) &&
           try_inlining(reducer, site->statement, site->statement);
}

static bool try_without(Reducer *reducer, const Site *site, int first, int count) {
    return first + count <= site->expr->count && count < site->expr->count &&
           reducer_try_at(reducer, site, list_without(reducer->drafts, site->expr, first, count));
}

static bool drop_items(Reducer *reducer, const Site *site) {
    const Expr *list = site->expr;
    int width = site->parent && expr_is_call(site->parent, OP_PAD) ? 2 : 1;
    for (int first = list->count - width; first >= 0; first -= width)
        if (try_without(reducer, site, first, width))
            return true;
    const Expr *whole = expr_slice(reducer->drafts, NULL, NULL, NULL);
    for (int i = 0; site->kind == PARAM_INDEX && i < list->count; i++)
        if (reducer_try_at(reducer, site, expr_with_child(reducer->drafts, list, i, whole)))
            return true;
    return false;
}

bool drop_arguments(Reducer *reducer, const Site *site) {
    const Expr *expr = site->expr;
    Arena *arena = reducer->drafts;
    if (expr->kind == EXPR_LIST)
        return drop_items(reducer, site);
    for (int slot = expr->count - 1; slot >= 0; slot--) {
        bool optional = expr->kind == EXPR_SLICE || OPS[expr->op].params[slot].optional;
        if (optional && expr->children[slot] &&
            reducer_try_at(reducer, site, expr_with_child(arena, expr, slot, NULL)))
            return true;
    }
    // All the ways to select nothing become one.
    return expr->kind == EXPR_SLICE &&
           reducer_try_at(reducer, site, expr_slice(arena, NULL, expr_int(arena, 0), NULL));
}

static bool try_integer(Reducer *reducer, const Site *site, int64_t value) {
    return reducer_try_at(reducer, site, expr_int(reducer->drafts, value));
}

// Ever smaller steps towards 0, which find a threshold in few tries.
static bool shrink_integer(Reducer *reducer, const Site *site, int64_t value) {
    enum { MOST_HALVINGS = 12, FAR = 1 << 20 };
    if (value > FAR || value < -FAR)
        return try_integer(reducer, site, value < 0 ? -64 : 64) ||
               try_integer(reducer, site, value < 0 ? -FAR : FAR);
    for (int halvings = 1; halvings <= MOST_HALVINGS && value / (1 << halvings); halvings++)
        if (try_integer(reducer, site, value - value / (1 << halvings)))
            return true;
    return value < 0 && try_integer(reducer, site, -value);
}

bool shrink_literal(Reducer *reducer, const Site *site) {
    const Expr *literal = site->expr;
    Arena *arena = reducer->drafts;
    if (literal->kind != EXPR_LITERAL || !type_is_scalar(literal->type))
        return false;
    int plainest = kind_prefers_one(site->kind);
    if (try_integer(reducer, site, plainest) || try_integer(reducer, site, !plainest))
        return true;
    if (literal->type == TYPE_BOOL)
        return reducer_try_at(reducer, site, expr_bool(arena, plainest));
    if (try_integer(reducer, site, -1) || try_integer(reducer, site, 2))
        return true;
    if (literal->type == TYPE_INT)
        return shrink_integer(reducer, site, literal->integer);
    const double plain[] = {1, 0, round(literal->real), 0.5, NAN};
    for (int i = 0; i < COUNT_OF(plain); i++)
        if (reducer_try_at(reducer, site, expr_float(arena, plain[i])))
            return true;
    return false;
}

static const Expr *map_spelling(Arena *arena, void *program, const Site *site, const Expr *mapped) {
    if (mapped->kind != EXPR_CALL)
        return mapped;
    Expr call = *mapped;
    call.spelling = canonical_spelling(mapped, site_is_statement(program, site));
    return expr_with_children(arena, &call, call.children);
}

bool respell_all(Reducer *reducer) {
    return reducer_try_map(reducer, map_spelling, &reducer->best.program);
}

bool respell(Reducer *reducer, const Site *site) {
    return site->expr->kind == EXPR_CALL &&
           reducer_try_at(reducer, site,
                          map_spelling(reducer->drafts, &reducer->best.program, site, site->expr));
}
