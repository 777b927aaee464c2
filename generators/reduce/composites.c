// The step that puts a composite's body in its place, so that a failure in one of its primitives
// ends with that primitive, whichever composite it was met in.
#include <setjmp.h>

#include "corpus/library/calls.h"
#include "corpus/library/expand.h"
#include "generators/reduce/calls.h"
#include "oracles/interpreter/interpreter.h"

enum { MOST_NEW_STATEMENTS = 150 };

// A host that writes each call as a statement, and evaluates it in every run.
typedef struct {
    Host host;
    Case *draft;
    Machine *machines;
    int position, added; // of the next statement, and how many are new
    jmp_buf escape;
} Inliner;

static void require(Inliner *inliner, bool condition) {
    if (!condition)
        longjmp(inliner->escape, 1);
}

// A value for each run.
static Value *execute(Inliner *inliner, Statement statement) {
    Value *values = ARENA_ARRAY(inliner->host.arena, Value, inliner->draft->run_count);
    for (int run = 0; run < inliner->draft->run_count; run++)
        require(inliner, interpreter_execute(&inliner->machines[run], &statement, &values[run]) ==
                             STATUS_OK);
    return values;
}

static Value *add_statement(Inliner *inliner, Statement statement) {
    require(inliner, inliner->added++ < MOST_NEW_STATEMENTS);
    draft_insert_statement(inliner->host.arena, inliner->draft, inliner->position++, statement);
    return execute(inliner, statement);
}

static Datum datum_of(Inliner *inliner, const Expr *expr);

static Datum datum_of_tensor(Inliner *inliner, const Expr *expr) {
    bool is_named = expr->kind == EXPR_VARIABLE;
    const Expr *name = is_named ? expr : draft_add_variable(inliner->host.arena, inliner->draft);
    const View *view = (is_named ? execute(inliner, (Statement){NO_VARIABLE, expr})
                                 : add_statement(inliner, (Statement){name->variable, expr}))
                           ->view;
    return datum_tensor((void *)name, view->dtype, view->shape.rank);
}

// A number that is the same in every run becomes a literal.
static Datum datum_of_scalar(Inliner *inliner, const Expr *expr) {
    const Value *values = execute(inliner, (Statement){NO_VARIABLE, expr});
    for (int run = 1; run < inliner->draft->run_count; run++)
        if (values[run].integer != values->integer)
            return (Datum){values->type, .opaque = true, .handle = (void *)expr};
    return (Datum){values->type, .integer = values->integer};
}

static const Expr *item_of(Inliner *inliner, const Expr *list, int position) {
    if (list->kind == EXPR_LIST || list->kind == EXPR_SLICE)
        return list->children[position];
    require(inliner, list->kind == EXPR_CALL);
    return expr_picking(inliner->host.arena, list, position, 0);
}

static Datum datum_of(Inliner *inliner, const Expr *expr) {
    if (!expr || expr->kind == EXPR_LITERAL)
        return expr ? datum_of_literal(expr) : datum_none();
    if (expr->type == TYPE_TENSOR)
        return datum_of_tensor(inliner, expr);
    if (type_is_scalar(expr->type))
        return datum_of_scalar(inliner, expr);
    require(inliner, !expr_writes(expr) && expr->type != TYPE_WORD);
    const Value *value = execute(inliner, (Statement){NO_VARIABLE, expr});
    if (expr->type == TYPE_DTYPE)
        return datum_dtype(value->dtype);
    Datum *items = host_items(&inliner->host, value->count);
    for (int i = 0; i < value->count; i++)
        items[i] = datum_of(inliner, item_of(inliner, expr, i));
    return (Datum){expr->type, value->count, .items = items};
}

static const Expr *expr_of_handle(void *context, Datum datum) {
    (void)context;
    return datum.handle;
}

// Python writes `a + b`, and `min(a, b)` and `math.exp(a)` where there is no symbol.
static const Expr *scalar_call(Inliner *inliner, OpId op, const Expr **operands) {
    Arena *arena = inliner->host.arena;
    if (OP_SYMBOLS[op].symbol)
        return expr_call(arena, op, SPELL_SYMBOL, false, operands);
    bool is_extreme = op == OP_MINIMUM || op == OP_MAXIMUM;
    const char *name = is_extreme        ? (op == OP_MINIMUM ? "min" : "max")
                       : op == OP_LONG   ? "int"
                       : op == OP_DOUBLE ? "float"
                                         : OPS[op].name;
    Spelling spelling = name == OPS[op].name ? SPELL_MATH : SPELL_BUILTIN;
    int row = op_named(name, strlen(name));
    while (row != NO_OP && !op_takes_spelling((OpId)row, spelling, false))
        row = OPS[row].next_overload;
    require(inliner, row != NO_OP);
    return expr_call(arena, (OpId)row, spelling, false,
                     is_extreme ? ARGUMENTS(expr_list(arena, operands, 2)) : operands);
}

static Datum stored_into(Host *host, Datum target, Datum result) {
    return host_apply(host, OP_COPY, SPELL_METHOD, true, (Datum[]){target, result});
}

static Datum apply(Host *host, const Expr *call, const Datum *arguments) {
    Inliner *inliner = (Inliner *)host;
    if (op_can_be_inlined(call->op)) {
        Datum result = expand_composite(host, call->op, arguments);
        return call->in_place && !(OPS[call->op].forms & FORM_ALWAYS_WRITES)
                   ? stored_into(host, arguments[0], result)
                   : result;
    }
    const Expr *operands[MAX_PARAMS] = {0};
    for (int i = 0; i < call->count; i++)
        operands[i] = arguments[i].type == TYPE_NONE
                          ? NULL
                          : datum_as_expr(host->arena, arguments[i], expr_of_handle, NULL);
    if (type_is_scalar(call->type) && OPS[call->op].group != GROUP_SCALAR)
        return datum_of(inliner, scalar_call(inliner, call->op, operands));
    const Expr *written =
        expr_call(host->arena, call->op, call->spelling, call->in_place, operands);
    if (!call->in_place)
        return datum_of(inliner, written->picks ? expr_whole(host->arena, written) : written);
    add_statement(inliner, (Statement){NO_VARIABLE, written});
    return arguments[call_target(written)];
}

static int64_t decide(Host *host, Datum scalar) {
    (void)scalar;
    longjmp(((Inliner *)host)->escape, 1);
}

static void reject(Host *host, const char *message) {
    (void)message;
    require((Inliner *)host, false);
}

static void run_up_to(Inliner *inliner, int statement) {
    const Program *program = &inliner->draft->program;
    for (int run = 0; run < inliner->draft->run_count; run++) {
        Machine *machine = &inliner->machines[run];
        machine->arena = inliner->host.arena;
        for (int i = 0; i < program->input_count; i++)
            require(inliner,
                    interpreter_bind_input(machine, &program->inputs[i],
                                           &inliner->draft->runs[run].inputs[i]) == STATUS_OK);
    }
    for (; inliner->position < statement; inliner->position++)
        execute(inliner, program->statements[inliner->position]);
}

static void write_body(Inliner *inliner, const Site *site) {
    const Expr *call = site->expr;
    Arena *arena = inliner->host.arena;
    bool stands_alone = site_is_statement(&inliner->draft->program, site) &&
                        site_variable(&inliner->draft->program, site) == NO_VARIABLE;
    run_up_to(inliner, site->statement);
    Datum arguments[MAX_PARAMS];
    for (int i = 0; i < call->count; i++)
        arguments[i] = datum_of(inliner, call->children[i]);
    Datum result = apply(&inliner->host, call, arguments);
    if (call->picks)
        result = result.items[call->result < 0 ? call->result + result.count : call->result];
    Program *program = &inliner->draft->program;
    if (stands_alone)
        array_remove(program->statements, sizeof(Statement), &program->statement_count,
                     inliner->position, 1);
    else
        draft_replace(arena, inliner->draft, call,
                      datum_as_expr(arena, result, expr_of_handle, NULL));
}

static bool writes_body(Inliner *inliner, const Site *site) {
    if (setjmp(inliner->escape))
        return false;
    write_body(inliner, site);
    return true;
}

bool inline_composite(Reducer *reducer, const Site *site) {
    if (site->expr->kind != EXPR_CALL || !op_can_be_inlined(site->expr->op))
        return false;
    Case draft = reducer_draft(reducer);
    Inliner inliner = {{reducer->drafts, apply, decide, reject},
                       &draft,
                       ARENA_ARRAY(reducer->drafts, Machine, draft.run_count)};
    return writes_body(&inliner, site) && reducer_try(reducer, draft);
}
