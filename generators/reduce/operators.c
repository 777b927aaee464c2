// Steps that put a plainer operator in the place of another, so that a failure which many
// operators can show ends with the same one.
#include <string.h>

#include "generators/reduce/reducer.h"

typedef struct {
    OpId op, plainer; // takes the arguments that have the same names
} Sibling;

static const Sibling SIBLINGS[] = {
    {OP_EQ, OP_GT},
    {OP_NE, OP_GT},
    {OP_LT, OP_GT},
    {OP_LE, OP_GT},
    {OP_GE, OP_GT},
    {OP_ONES, OP_ZEROS},
    {OP_FULL, OP_ZEROS},
    {OP_NEW_ZEROS, OP_ZEROS},
    {OP_NEW_ONES, OP_ZEROS},
    {OP_NEW_FULL, OP_ZEROS},
    {OP_COUNT_NONZERO, OP_SUM},
    {OP_STACK, OP_CAT},
    {OP_TRIU, OP_TRIL},
    {OP_MINIMUM, OP_MAXIMUM},
    {OP_AMIN, OP_AMAX},
    {OP_ARGMIN, OP_ARGMAX},
    {OP_ARGSORT, OP_SORT_INDICES},
    {OP_ALL, OP_ANY},
    {OP_DIV, OP_FLOOR_DIVIDE},
    {OP_REMAINDER, OP_FLOOR_DIVIDE},
    {OP_BITWISE_OR, OP_BITWISE_AND},
    {OP_BITWISE_XOR, OP_BITWISE_AND},
    {OP_LOGICAL_AND, OP_BITWISE_AND},
    {OP_LOGICAL_OR, OP_BITWISE_AND},
    {OP_LOGICAL_XOR, OP_BITWISE_AND},
};

static const struct {
    OpId op;
    DType dtype;
} CASTS[] = {{OP_BOOL, DTYPE_BOOL},     {OP_INT, DTYPE_INT32},    {OP_LONG, DTYPE_INT64},
             {OP_FLOAT, DTYPE_FLOAT32}, {OP_HALF, DTYPE_FLOAT16}, {OP_DOUBLE, DTYPE_FLOAT64}};

static const Expr *plain_call(Arena *arena, OpId op, const Expr *const *arguments) {
    bool is_syntax = op == OP_GETITEM || op == OP_SETITEM;
    const Expr *call =
        expr_call(arena, op, is_syntax ? SPELL_SYMBOL : SPELL_METHOD, false, arguments);
    return expr_call(arena, op, canonical_spelling(call, false), false, arguments);
}

static const Expr *argument_named(const Expr *call, const char *name) {
    for (int slot = 0; slot < call->count; slot++)
        if (strcmp(OPS[call->op].params[slot].name, name) == 0)
            return call->children[slot];
    return NULL;
}

// NULL where `call` lacks an argument that `op` needs.
static const Expr *as_operator(Arena *arena, const Expr *call, OpId op) {
    const Expr *arguments[MAX_PARAMS] = {0};
    for (int slot = 0; slot < OPS[op].param_count; slot++) {
        const Param *param = &OPS[op].params[slot];
        const Expr *argument = argument_named(call, param->name);
        if (!argument && !param->optional)
            return NULL;
        bool needs_list = argument && param->kind == PARAM_DIMS && argument->type != TYPE_LIST;
        arguments[slot] = needs_list ? expr_list(arena, &argument, 1) : argument;
    }
    return plain_call(arena, op, arguments);
}

// `[:, :, item]`, or `[..., item, :]` for a negative dim; NULL unless the dim is a literal.
static const Expr *index_along(Arena *arena, const Expr *dim, const Expr *item) {
    int64_t axis = dim ? dim->integer : 0;
    if ((dim && dim->kind != EXPR_LITERAL) || axis >= MAX_RANK || axis < -MAX_RANK)
        return NULL;
    const Expr *items[MAX_RANK + 1];
    int count = (int)(axis < 0 ? 1 - axis : 1 + axis);
    for (int i = 0; i < count; i++)
        items[i] = expr_slice(arena, NULL, NULL, NULL);
    if (axis < 0)
        items[0] = expr_ellipsis(arena);
    items[axis < 0 ? 1 : axis] = item;
    return expr_list(arena, items, count);
}

static const Expr *narrow_slice(Arena *arena, const Expr *start, const Expr *length) {
    int64_t stop;
    if (start->kind != EXPR_LITERAL || length->kind != EXPR_LITERAL ||
        __builtin_add_overflow(start->integer, length->integer, &stop))
        return expr_slice(arena, start,
                          expr_call(arena, OP_ADD, SPELL_SYMBOL, false, ARGUMENTS(start, length)),
                          NULL);
    return expr_slice(arena, start, stop == 0 && start->integer < 0 ? NULL : expr_int(arena, stop),
                      NULL);
}

// The index that selects what the call reads or writes; NULL if it is not that kind of call.
static const Expr *index_of(Arena *arena, const Expr *call) {
    const Expr *const *arguments = call->children, *dim = argument_named(call, "dim");
    switch (call->op) {
    case OP_NARROW:
        return index_along(arena, dim, narrow_slice(arena, arguments[2], arguments[3]));
    case OP_SLICE_SCATTER:
        return index_along(arena, dim, expr_slice(arena, arguments[3], arguments[4], arguments[5]));
    case OP_SELECT:
    case OP_SELECT_SCATTER:
    case OP_INDEX_SELECT:
        return index_along(arena, dim, argument_named(call, "index"));
    case OP_MASKED_SELECT:
    case OP_MASKED_FILL:
    case OP_MASKED_SCATTER:
        return expr_list(arena, &arguments[1], 1);
    case OP_INDEX_PUT:
        return arguments[1]->kind == EXPR_LIST ? arguments[1] : NULL;
    default:
        return NULL;
    }
}

// What a scatter or an in-place call puts into its target, or NULL.
static const Expr *stored_value(const Expr *call) {
    static const char *const NAMES[] = {"src", "source", "values", "value", "other"};
    const Expr *value = NULL;
    for (int i = 0; !value && i < COUNT_OF(NAMES); i++)
        value = argument_named(call, NAMES[i]);
    return value;
}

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

static bool try_store(Reducer *reducer, const Site *site, const Expr *target, const Expr *index,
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

static bool try_call(Reducer *reducer, const Site *site, OpId op, const Expr *const *arguments) {
    return reducer_try_at(reducer, site, plain_call(reducer->drafts, op, arguments));
}

static bool try_operator(Reducer *reducer, const Site *site, OpId op) {
    const Expr *call = as_operator(reducer->drafts, site->expr, op);
    return call && reducer_try_at(reducer, site, call);
}

// A compiler may see through `x[:]`, but less often through the other two.
static bool try_views(Reducer *reducer, const Site *site, const Expr *input) {
    Arena *arena = reducer->drafts;
    const Expr *items[] = {expr_slice(arena, NULL, NULL, NULL),
                           expr_slice(arena, expr_int(arena, 0), NULL, NULL), expr_none(arena)};
    for (int i = 0; i < COUNT_OF(items); i++)
        if (try_call(reducer, site, OP_GETITEM, ARGUMENTS(input, expr_list(arena, &items[i], 1))))
            return true;
    return false;
}

// For a failure in how two tensors are brought together, whatever is then done with them.
static bool try_sums(Reducer *reducer, const Site *site) {
    const Expr *call = site->expr;
    for (int a = 0; a < call->count; a++) {
        for (int b = a + 1; b < call->count; b++) {
            const Expr *left = call->children[a], *right = call->children[b];
            if (left && right && left->type == TYPE_TENSOR && right->type == TYPE_TENSOR &&
                try_call(reducer, site, OP_ADD, ARGUMENTS(left, right)))
                return true;
        }
    }
    return false;
}

// The plainest that does the same kind of work: copying, viewing, computing, reducing.
static bool try_typical(Reducer *reducer, const Site *site, const Expr *input) {
    Arena *arena = reducer->drafts;
    if (site->expr->op == OP_VIEW_DTYPE && try_views(reducer, site, input))
        return true;
    switch (OPS[site->expr->op].group) {
    case GROUP_ARRANGE:
        return try_views(reducer, site, input);
    case GROUP_CAST:
    case GROUP_ARITHMETIC:
    case GROUP_LOGIC:
        return try_operator(reducer, site, OP_ADD) ||
               try_call(reducer, site, OP_ADD, ARGUMENTS(input, expr_int(arena, 1)));
    case GROUP_REDUCE:
        return try_operator(reducer, site, OP_SUM);
    default:
        return false;
    }
}

// The same work in other words.
static bool try_synonym(Reducer *reducer, const Site *site, const Expr *input) {
    const Expr *call = site->expr;
    Arena *arena = reducer->drafts;
    const Expr *index = index_of(arena, call), *value = stored_value(call);
    if (index)
        return value ? try_store(reducer, site, input, index, value)
                     : try_call(reducer, site, OP_GETITEM, ARGUMENTS(input, index));
    for (int i = 0; i < COUNT_OF(CASTS); i++)
        if (CASTS[i].op == call->op)
            return try_call(reducer, site, OP_TO,
                            ARGUMENTS(input, expr_dtype(arena, CASTS[i].dtype)));
    if (call->op == OP_T || call->op == OP_PERMUTE)
        return try_call(reducer, site, OP_TRANSPOSE,
                        ARGUMENTS(input, expr_int(arena, 0), expr_int(arena, 1)));
    return call->op == OP_VIEW && try_call(reducer, site, OP_RESHAPE, call->children);
}

static bool try_clones(Reducer *reducer, const Site *site, const Expr *holder) {
    for (int slot = 0; slot < holder->count; slot++) {
        const Expr *operand = holder->children[slot];
        if (operand && operand->kind == EXPR_LIST && try_clones(reducer, site, operand))
            return true;
        if (operand && operand->type == TYPE_TENSOR &&
            reducer_try_at(reducer, site, expr_clone(reducer->drafts, operand)))
            return true;
    }
    return false;
}

// For a failure in a conversion that the call makes without saying so.
static bool try_conversions(Reducer *reducer, const Site *site, const Expr *holder) {
    for (int slot = 0; slot < holder->count; slot++) {
        const Expr *operand = holder->children[slot];
        if (operand && operand->kind == EXPR_LIST && try_conversions(reducer, site, operand))
            return true;
        for (int i = 0; operand && operand->type == TYPE_TENSOR && i < CANONICAL_DTYPES; i++)
            if (try_call(reducer, site, OP_TO,
                         ARGUMENTS(operand, expr_dtype(reducer->drafts, DTYPES_BY_COST[i]))))
                return true;
    }
    return false;
}

bool simplify_operator(Reducer *reducer, const Site *site) {
    const Expr *call = site->expr;
    if (call->kind != EXPR_CALL || call->in_place)
        return false;
    if (call->op == OP_NUMEL) {
        const Expr *const *first_size = ARGUMENTS(call->children[0], expr_int(reducer->drafts, 0));
        return try_call(reducer, site, OP_SIZE, first_size);
    }
    if (call->type != TYPE_TENSOR)
        return false;
    const Expr *input = call->children[call_target(call)];
    if (try_clones(reducer, site, call) || try_sums(reducer, site) ||
        (input && input->type == TYPE_TENSOR &&
         (try_typical(reducer, site, input) || try_synonym(reducer, site, input))))
        return true;
    for (int i = 0; i < COUNT_OF(SIBLINGS); i++)
        if (SIBLINGS[i].op == call->op && try_operator(reducer, site, SIBLINGS[i].plainer))
            return true;
    return try_conversions(reducer, site, call);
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
