#include "generators/reduce/draft.h"

#include <math.h>
#include <string.h>

#define COPY_ARRAY(arena, items, count) arena_copy(arena, items, sizeof *(items) * (size_t)(count))

Case draft_of(Arena *arena, const Case *subject) {
    Case draft = *subject;
    Program *program = &draft.program;
    program->inputs = COPY_ARRAY(arena, program->inputs, program->input_count);
    program->statements = COPY_ARRAY(arena, program->statements, program->statement_count);
    program->outputs = COPY_ARRAY(arena, program->outputs, program->output_count);
    draft.runs = COPY_ARRAY(arena, draft.runs, draft.run_count);
    for (int run = 0; run < draft.run_count; run++) {
        Run *own = &draft.runs[run];
        own->inputs = COPY_ARRAY(arena, own->inputs, program->input_count);
        if (own->aliases)
            own->aliases = COPY_ARRAY(arena, own->aliases, program->input_count);
    }
    return draft;
}

static Site child_site(const Site *site, int slot) {
    const Expr *parent = site->expr;
    ParamKind kind = parent->kind == EXPR_CALL ? OPS[parent->op].params[slot].kind : site->kind;
    return (Site){parent->children[slot], parent, kind, site->statement};
}

static void add_sites(Arena *arena, Sites *sites, Site site) {
    if (!site.expr)
        return;
    ARENA_PUSH(arena, sites->all, sites->count, site);
    for (int slot = 0; slot < site.expr->count; slot++)
        add_sites(arena, sites, child_site(&site, slot));
}

static Site top_site(const Expr *expr, int statement) {
    return (Site){expr, NULL, PARAM_TENSOR, statement};
}

Sites program_sites(Arena *arena, const Program *program) {
    Sites sites = {0};
    for (int i = 0; i < program->output_count; i++)
        add_sites(arena, &sites, top_site(program->outputs[i], program->statement_count));
    for (int i = program->statement_count - 1; i >= 0; i--)
        add_sites(arena, &sites, top_site(program->statements[i].value, i));
    return sites;
}

bool site_is_statement(const Program *program, const Site *site) {
    return !site->parent && site->statement < program->statement_count;
}

int site_variable(const Program *program, const Site *site) {
    return site_is_statement(program, site) ? program->statements[site->statement].variable
                                            : NO_VARIABLE;
}

const Expr *expr_clone(Arena *arena, const Expr *tensor) {
    return expr_call(arena, OP_CLONE, SPELL_METHOD, false, ARGUMENTS(tensor));
}

int call_target(const Expr *call) {
    return call->op == OP_SETITEM ? 1 : op_self(call->op);
}

const Expr *expr_base(const Expr *expr) {
    if (!expr || expr->kind == EXPR_VARIABLE)
        return expr && expr->type == TYPE_TENSOR ? expr : NULL;
    const Expr *base =
        expr->kind == EXPR_CALL ? expr_base(expr->children[call_target(expr)]) : NULL;
    for (int slot = 0; !base && slot < expr->count; slot++)
        if (expr->kind != EXPR_CALL || slot != call_target(expr))
            base = expr_base(expr->children[slot]);
    return base;
}

static const Expr **copy_children(Arena *arena, const Expr *expr) {
    return arena_copy(arena, expr->children, sizeof(const Expr *) * (size_t)expr->count);
}

const Expr *expr_with_child(Arena *arena, const Expr *expr, int slot, const Expr *child) {
    const Expr **children = copy_children(arena, expr);
    children[slot] = child;
    return expr_with_children(arena, expr, children);
}

void array_remove(void *items, size_t item_size, int *length, int first, int count) {
    char *start = (char *)items + item_size * (size_t)first;
    *length -= count;
    memmove(start, start + item_size * (size_t)count, item_size * (size_t)(*length - first));
}

const Expr *list_without(Arena *arena, const Expr *list, int first, int count) {
    const Expr **items = copy_children(arena, list);
    int length = list->count;
    array_remove(items, sizeof *items, &length, first, count);
    return expr_list(arena, items, length);
}

static const Expr *map_site(Arena *arena, Site site, ExprMap *map, void *context) {
    const Expr *expr = site.expr, **children = NULL;
    if (!expr)
        return NULL;
    for (int slot = 0; slot < expr->count; slot++) {
        const Expr *child = map_site(arena, child_site(&site, slot), map, context);
        if (child == expr->children[slot])
            continue;
        children = children ? children : copy_children(arena, expr);
        children[slot] = child;
    }
    return map(arena, context, &site, children ? expr_with_children(arena, expr, children) : expr);
}

void draft_map(Arena *arena, Case *draft, int first, ExprMap *map, void *context) {
    Program *program = &draft->program;
    for (int i = first; i < program->statement_count; i++)
        program->statements[i].value =
            map_site(arena, top_site(program->statements[i].value, i), map, context);
    for (int i = 0; i < program->output_count; i++)
        program->outputs[i] =
            map_site(arena, top_site(program->outputs[i], program->statement_count), map, context);
}

static const Expr *map_replace(Arena *arena, void *context, const Site *site, const Expr *mapped) {
    (void)arena;
    const Expr **pair = context;
    return site->expr == pair[0] ? pair[1] : mapped;
}

void draft_replace(Arena *arena, Case *draft, const Expr *old, const Expr *replacement) {
    draft_map(arena, draft, 0, map_replace, (const Expr *[]){old, replacement});
}

static const Expr *map_variable(Arena *arena, void *context, const Site *site, const Expr *mapped) {
    (void)arena, (void)site;
    const Expr **values = context;
    return mapped->kind == EXPR_VARIABLE && values[mapped->variable] ? values[mapped->variable]
                                                                     : mapped;
}

const Expr *expr_substitute(Arena *arena, const Expr *expr, const Expr **values) {
    return map_site(arena, top_site(expr, 0), map_variable, values);
}

void draft_substitute(Arena *arena, Case *draft, int first, int variable, const Expr *value) {
    const Expr **values = ARENA_ARRAY(arena, const Expr *, draft->program.variable_count);
    values[variable] = value;
    draft_map(arena, draft, first, map_variable, values);
}

static void *array_with(Arena *arena, const void *items, size_t item_size, int length, int position,
                        const void *item) {
    size_t before = item_size * (size_t)position, after = item_size * (size_t)(length - position);
    char *longer = arena_alloc(arena, before + item_size + after);
    if (length) {
        memcpy(longer, items, before);
        memcpy(longer + before + item_size, (const char *)items + before, after);
    }
    memcpy(longer + before, item, item_size);
    return longer;
}

const Expr *draft_add_variable(Arena *arena, Case *draft) {
    Program *program = &draft->program;
    const char *name = "unnamed"; // until the draft is rebuilt
    int variable = program->variable_count++;
    program->names = array_with(arena, program->names, sizeof name, variable, variable, &name);
    return expr_variable(arena, variable, TYPE_TENSOR);
}

const Expr *draft_add_input(Arena *arena, Case *draft, Input input, const Tensor *values) {
    const Expr *variable = draft_add_variable(arena, draft);
    int count = draft->program.input_count++;
    input.variable = variable->variable;
    draft->program.inputs =
        array_with(arena, draft->program.inputs, sizeof input, count, count, &input);
    for (int run = 0; run < draft->run_count; run++) {
        Run *own = &draft->runs[run];
        own->inputs = array_with(arena, own->inputs, sizeof(Tensor), count, count, &values[run]);
        if (own->aliases)
            own->aliases =
                array_with(arena, own->aliases, sizeof(Alias), count, count, &(Alias){ALIAS_NONE});
    }
    return variable;
}

void draft_insert_statement(Arena *arena, Case *draft, int position, Statement statement) {
    Program *program = &draft->program;
    program->statements = array_with(arena, program->statements, sizeof statement,
                                     program->statement_count++, position, &statement);
}

// The first alias of the input takes its place, so that the others still share their memory.
static void remove_from_aliases(Alias *aliases, int count, int input) {
    for (int i = input + 1, heir = -1; i < count; i++) {
        Alias *alias = &aliases[i];
        bool is_orphan = alias->kind != ALIAS_NONE && alias->of == input;
        if (is_orphan && heir >= 0) {
            alias->of = heir;
        } else if (is_orphan) {
            *alias = aliases[input];
            heir = i;
        }
        alias->of -= alias->of > input;
    }
    array_remove(aliases, sizeof(Alias), &count, input, 1);
}

void draft_remove_input(Case *draft, int input) {
    for (Run *run = draft->runs; run < draft->runs + draft->run_count; run++) {
        array_remove(run->inputs, sizeof(Tensor), &(int){draft->program.input_count}, input, 1);
        if (run->aliases)
            remove_from_aliases(run->aliases, draft->program.input_count, input);
    }
    array_remove(draft->program.inputs, sizeof(Input), &draft->program.input_count, input, 1);
}

static void count_uses(const Expr *expr, int *uses) {
    if (expr && expr->kind == EXPR_VARIABLE)
        uses[expr->variable]++;
    for (int slot = 0; expr && slot < expr->count; slot++)
        count_uses(expr->children[slot], uses);
}

static int *count_output_uses(Arena *arena, const Program *program) {
    int *uses = ARENA_ARRAY(arena, int, program->variable_count);
    for (int i = 0; i < program->output_count; i++)
        count_uses(program->outputs[i], uses);
    return uses;
}

int *program_count_uses(Arena *arena, const Program *program) {
    int *uses = count_output_uses(arena, program);
    for (int i = 0; i < program->statement_count; i++)
        count_uses(program->statements[i].value, uses);
    return uses;
}

void draft_prune(Arena *arena, Case *draft) {
    Program *program = &draft->program;
    int *uses = count_output_uses(arena, program);
    int first_kept = program->statement_count;
    for (int i = program->statement_count - 1; i >= 0; i--) {
        Statement statement = program->statements[i];
        if (statement.variable != NO_VARIABLE && !uses[statement.variable])
            statement.variable = NO_VARIABLE;
        if (statement.variable == NO_VARIABLE && !expr_writes(statement.value))
            continue;
        count_uses(statement.value, uses);
        program->statements[--first_kept] = statement;
    }
    program->statements += first_kept;
    program->statement_count -= first_kept;
    for (int input = program->input_count - 1; input >= 0; input--)
        if (!uses[program->inputs[input].variable])
            draft_remove_input(draft, input);
}

double element_value(const Tensor *tensor, int64_t at) {
    return dtype_is_float(tensor->dtype) ? tensor_float(tensor, at)
                                         : (double)tensor_int(tensor, at);
}

void element_set(Tensor *tensor, int64_t at, double value) {
    const DTypeInfo *info = &DTYPES[tensor->dtype];
    if (dtype_is_float(tensor->dtype))
        tensor_set_float(tensor, at, value);
    else if (tensor->dtype == DTYPE_BOOL || isnan(value))
        tensor_set_int(tensor, at, value != 0);
    else if (value <= (double)info->min || value >= (double)info->max)
        tensor_set_int(tensor, at, value > 0 ? info->max : info->min);
    else
        tensor_set_int(tensor, at, (int64_t)value);
}

void draft_recount(Arena *arena, Case *draft, int written) {
    for (int run = 0; run < draft->run_count; run++) {
        for (int i = 0; i < draft->program.input_count; i++) {
            Tensor *tensor = &draft->runs[run].inputs[i];
            if (tensor->dtype == DTYPE_BOOL ||
                (tensor->dtype == DTYPE_INT64 && draft->program.inputs[i].variable != written))
                continue;
            *tensor = tensor_copy(arena, tensor);
            for (int64_t at = 0, count = tensor_count(tensor); at < count; at++)
                element_set(tensor, at, (double)(at + 1));
        }
    }
}

static Tensor tensor_converted(Arena *arena, const Tensor *tensor, DType dtype) {
    Tensor converted = tensor_new(arena, dtype, &tensor->shape);
    for (int64_t at = tensor_count(tensor) - 1; at >= 0; at--)
        element_set(&converted, at, element_value(tensor, at));
    return converted;
}

static const Expr *map_dtype(Arena *arena, void *context, const Site *site, const Expr *mapped) {
    (void)site;
    const DType *change = context;
    bool matches =
        mapped->kind == EXPR_LITERAL && mapped->type == TYPE_DTYPE && mapped->dtype == change[0];
    return matches ? expr_dtype(arena, change[1]) : mapped;
}

void draft_retype_input(Arena *arena, Case *draft, int input, DType to) {
    for (int run = 0; run < draft->run_count; run++)
        draft->runs[run].inputs[input] =
            tensor_converted(arena, &draft->runs[run].inputs[input], to);
}

void draft_retype(Arena *arena, Case *draft, DType from, DType to) {
    for (int input = 0; input < draft->program.input_count; input++)
        if (draft->program.inputs[input].dtype == from)
            draft_retype_input(arena, draft, input, to);
    draft_map(arena, draft, 0, map_dtype, (DType[]){from, to});
}
