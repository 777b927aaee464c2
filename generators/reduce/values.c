// Steps that put a value in the place of the code that computed it.
#include "generators/reduce/capture.h"
#include "generators/reduce/reducer.h"

enum { MOST_LITERALS = 3 }; // tried for an integer that differs between runs

// Whether a compiler may take some size for a symbol.
static bool may_be_dynamic(const Reducer *reducer) {
    const Program *program = &reducer->best.program;
    for (int i = 0; i < program->input_count; i++)
        for (int axis = 0; axis < program->inputs[i].rank; axis++)
            if (program->inputs[i].dims[axis].name)
                return true;
    for (int i = 0; i < reducer->sites.count; i++) {
        const Expr *expr = reducer->sites.all[i].expr;
        const OpInfo *op = expr->kind == EXPR_CALL ? &OPS[expr->op] : NULL;
        if (op && (expr->op == OP_ITEM || op->group == GROUP_INDEX || op->group == GROUP_MASK ||
                   op->forms & FORM_DATA_SIZED))
            return true;
    }
    return false;
}

bool replace_by_input(Reducer *reducer, const Site *site) {
    const Expr *call = site->expr;
    Arena *arena = reducer->drafts;
    Capture capture;
    if (call->kind != EXPR_CALL || call->type != TYPE_TENSOR ||
        (call->in_place && site_is_statement(&reducer->best.program, site)))
        return false;
    if (!capture_call(arena, &reducer->best, call, &capture))
        return false;
    for (int all_dynamic = 0; all_dynamic <= may_be_dynamic(reducer); all_dynamic++) {
        Case draft = reducer_draft(reducer);
        const Expr *input = capture_as_input(arena, &draft, capture.tensors, all_dynamic);
        int bound = site_variable(&draft.program, site);
        if (bound != NO_VARIABLE)
            draft_substitute(arena, &draft, site->statement + 1, bound, input);
        draft_replace(arena, &draft, call, input);
        if (reducer_try(reducer, draft))
            return true;
    }
    return false;
}

// Where a write only prepares data, later statements read an input that holds its result.
bool replace_write_by_input(Reducer *reducer, const Site *site) {
    const Expr *write = site->expr, *written = expr_base(write);
    Arena *arena = reducer->drafts;
    if (!site_is_statement(&reducer->best.program, site) || write->kind != EXPR_CALL ||
        !write->in_place || !written)
        return false;
    Case probe = reducer_draft(reducer);
    const Expr *copy = expr_clone(arena, written);
    Statement reading = {draft_add_variable(arena, &probe)->variable, copy};
    draft_insert_statement(arena, &probe, site->statement + 1, reading);
    Capture capture;
    if (!capture_call(arena, &probe, copy, &capture))
        return false;
    Case draft = reducer_draft(reducer);
    const Expr *input = capture_as_input(arena, &draft, capture.tensors, false);
    draft.program.statements[site->statement].value = input;
    draft_substitute(arena, &draft, site->statement + 1, written->variable, input);
    return reducer_try(reducer, draft);
}

// An operand that may be a scalar becomes one, and a tensor in an index a position.
static bool replace_tensor_by_literal(Reducer *reducer, const Site *site) {
    Arena *arena = reducer->drafts;
    if (!site->parent || (site->kind != PARAM_OPERAND && site->kind != PARAM_INDEX))
        return false;
    if (site->kind == PARAM_INDEX)
        return reducer_try_at(reducer, site, expr_int(arena, 0));
    const Expr *parent = site->parent;
    if (parent->kind == EXPR_CALL && parent->children[call_target(parent)] == site->expr &&
        parent->op != OP_WHERE)
        return false;
    return reducer_try_at(reducer, site, expr_int(arena, 1)) ||
           reducer_try_at(reducer, site, expr_int(arena, 0));
}

static bool replace_shape_by_literals(Reducer *reducer, const Site *site) {
    Arena *arena = reducer->drafts;
    const Expr *tensor = site->expr->children[0], *copy = expr_clone(arena, tensor);
    Case probe = reducer_draft(reducer);
    draft_replace(arena, &probe, tensor, copy);
    Capture capture;
    if (!capture_call(arena, &probe, copy, &capture))
        return false;
    const Shape *shape = &capture.tensors[0].shape;
    const Expr *sizes[MAX_RANK] = {0};
    for (int axis = 0; axis < shape->rank; axis++)
        sizes[axis] = expr_int(arena, shape->dims[axis]);
    return reducer_try_at(reducer, site, expr_list(arena, sizes, shape->rank));
}

bool replace_by_literal(Reducer *reducer, const Site *site) {
    const Expr *expr = site->expr;
    Arena *arena = reducer->drafts;
    if (expr->type == TYPE_TENSOR)
        return replace_tensor_by_literal(reducer, site);
    if (expr->kind != EXPR_CALL)
        return false;
    Capture capture;
    if (expr->op == OP_SHAPE)
        return replace_shape_by_literals(reducer, site);
    if (expr->type != TYPE_INT || !capture_call(arena, &reducer->best, expr, &capture))
        return reducer_try_at(reducer, site, expr_int(arena, 1));
    for (int run = 0; run < capture.runs_seen && run < MOST_LITERALS; run++)
        if (reducer_try_at(reducer, site, expr_int(arena, capture.integers[run])))
            return true;
    return false;
}
