// Steps that make a write plainer: out of place, or as `x[i] = value`.
#include "generators/reduce/calls.h"

// Offers `write` as a statement of its own, and `result` where the site was.
static bool try_as_statement(Reducer *reducer, const Site *site, const Expr *write,
                             const Expr *result) {
    Arena *arena = reducer->drafts;
    Case draft = reducer_draft(reducer);
    int bound = site_variable(&draft.program, site);
    if (site_is_statement(&draft.program, site) && bound == NO_VARIABLE)
        return reducer_try_at(reducer, site, write);
    if (result->kind != EXPR_VARIABLE)
        return false;
    if (bound != NO_VARIABLE)
        draft_substitute(arena, &draft, site->statement + 1, bound, result);
    draft_replace(arena, &draft, site->expr, result);
    draft_insert_statement(arena, &draft, site->statement, (Statement){NO_VARIABLE, write});
    return reducer_try(reducer, draft);
}

bool try_store(Reducer *reducer, const Site *site, const Expr *target, const Expr *index,
               const Expr *value) {
    const Expr *store = plain_call(reducer->drafts, OP_SETITEM, ARGUMENTS(value, target, index));
    return try_as_statement(reducer, site, store, target);
}

// `x.f_(y)` becomes `t = x.f(y)`, which later statements read in the place of x.
static bool try_out_of_place(Reducer *reducer, const Site *site) {
    const Expr *call = site->expr, *written = expr_base(call);
    Arena *arena = reducer->drafts;
    if (!(OPS[call->op].forms & FORM_IN_PLACE))
        return false;
    const Expr *pure = plain_call(arena, call->op, call->children);
    Case draft = reducer_draft(reducer);
    if (!site_is_statement(&draft.program, site) ||
        site_variable(&draft.program, site) != NO_VARIABLE || !written)
        return reducer_try_at(reducer, site, pure);
    const Expr *result = draft_add_variable(arena, &draft);
    draft.program.statements[site->statement] = (Statement){result->variable, pure};
    draft_substitute(arena, &draft, site->statement + 1, written->variable, result);
    return reducer_try(reducer, draft);
}

// A wrong store shows only if its value differs from what is there, so several are tried.
static bool try_stores(Reducer *reducer, const Site *site, const Expr *base, const Expr *index,
                       const Expr *value) {
    const Expr *target = site->expr->children[call_target(site->expr)];
    const Expr *values[] = {value, expr_int(reducer->drafts, 0), expr_int(reducer->drafts, 2)};
    for (int i = 0; i < COUNT_OF(values); i++) {
        if (target->kind != EXPR_VARIABLE) {
            if (try_store(reducer, site, base, index, values[i]))
                return true;
            continue;
        }
        Case draft = reducer_draft(reducer);
        draft_replace(reducer->drafts, &draft, site->expr,
                      plain_call(reducer->drafts, OP_SETITEM, ARGUMENTS(values[i], base, index)));
        draft_substitute(reducer->drafts, &draft, site->statement + 1, target->variable, base);
        if (reducer_try(reducer, draft))
            return true;
    }
    return false;
}

// Any write to `x[i]`, under whatever name, becomes `x[i] = value`.
static bool try_store_in_base(Reducer *reducer, const Site *site, const Expr *view,
                              const Expr *value) {
    const Program *program = &reducer->best.program;
    for (int i = 0; view->kind == EXPR_VARIABLE && i < program->statement_count; i++)
        if (program->statements[i].variable == view->variable)
            view = program->statements[i].value;
    if (expr_is_call(view, OP_GETITEM))
        return try_stores(reducer, site, view->children[0], view->children[1], value);
    bool is_part = expr_is_call(view, OP_NARROW) || expr_is_call(view, OP_SELECT);
    const Expr *index = is_part ? index_of(reducer->drafts, view) : NULL;
    return index && try_stores(reducer, site, view->children[0], index, value);
}

bool simplify_write(Reducer *reducer, const Site *site) {
    const Expr *call = site->expr;
    Arena *arena = reducer->drafts;
    if (call->kind != EXPR_CALL || !call->in_place)
        return false;
    const Expr *target = call->children[call_target(call)], *value = stored_value(call);
    value = value ? value : expr_int(arena, call->op != OP_ZERO);
    if (try_out_of_place(reducer, site) || try_as_statement(reducer, site, call, target))
        return true;
    if (try_store_in_base(reducer, site, target, value))
        return true;
    const Expr *index = index_of(arena, call), *everything = expr_ellipsis(arena);
    if (call->op == OP_SETITEM)
        return false;
    const Expr *whole = expr_list(arena, &everything, 1);
    return try_store(reducer, site, target, index ? index : whole, value) ||
           try_store(reducer, site, target, whole, expr_int(arena, 0)) ||
           try_store(reducer, site, target, whole, expr_int(arena, 2));
}

// Data that is all ones shows `x -= y` going wrong, and hides the same in `x[:] = y`.
bool simplify_write_over_new_data(Reducer *reducer, const Site *site) {
    if (site->expr->kind != EXPR_CALL || !site->expr->in_place)
        return false;
    reducer->recounted = expr_base(site->expr);
    bool simplified = reducer->recounted && simplify_write(reducer, site);
    reducer->recounted = NULL;
    return simplified;
}
