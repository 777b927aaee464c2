// Steps that leave things out: runs, outputs, statements and inputs.
#include "generators/reduce/reducer.h"

enum {
    MOST_ENDINGS = 12,  // tried in one step
    SMALLEST_CHUNK = 8, // of statements; below it, the steps that look at each are thriftier
};

bool drop_dead_code(Reducer *reducer) {
    Case pruned = reducer_draft(reducer);
    const Program *best = &reducer->best.program;
    draft_prune(reducer->drafts, &pruned);
    bool had_none = pruned.program.statement_count == best->statement_count &&
                    pruned.program.input_count == best->input_count;
    bool dropped = reducer_try(reducer, pruned);
    reducer->prunes = had_none || dropped;
    return dropped;
}

typedef void Remover(Arena *arena, Case *draft, int first, int count);

// Tries without each half, then without each quarter, and so on; the last items first.
static bool drop_chunks(Reducer *reducer, int length, int smallest, Remover *remove) {
    for (int size = length; size > 1 && (size = (size + 1) / 2) >= smallest;) {
        for (int end = length; end > 0 && !reducer->stopped; end -= size) {
            arena_reset(reducer->drafts);
            Case draft = reducer_draft(reducer);
            int count = size < end ? size : end;
            remove(reducer->drafts, &draft, end - count, count);
            if (reducer_try(reducer, draft))
                return true;
        }
    }
    return false;
}

static void remove_runs(Arena *arena, Case *draft, int first, int count) {
    (void)arena;
    array_remove(draft->runs, sizeof(Run), &draft->run_count, first, count);
}

// The first alone mostly does, and is the cheapest question: other runs may each need a compile.
bool drop_runs(Reducer *reducer) {
    Case first = reducer_draft(reducer);
    first.run_count = 1;
    return reducer_try(reducer, first) ||
           drop_chunks(reducer, reducer->best.run_count, 1, remove_runs);
}

static void remove_outputs(Arena *arena, Case *draft, int first, int count) {
    (void)arena;
    array_remove(draft->program.outputs, sizeof(Expr *), &draft->program.output_count, first,
                 count);
}

bool drop_outputs(Reducer *reducer) {
    return drop_chunks(reducer, reducer->best.program.output_count, 1, remove_outputs);
}

// Whoever read a removed variable now reads the tensor that it was made from.
static void remove_statements(Arena *arena, Case *draft, int first, int count) {
    Program *program = &draft->program;
    const Expr **bypasses = ARENA_ARRAY(arena, const Expr *, program->variable_count);
    int kept = first;
    for (int i = first; i < program->statement_count; i++) {
        Statement statement = program->statements[i];
        statement.value = expr_substitute(arena, statement.value, bypasses);
        const Expr *base = statement.value->type == TYPE_TENSOR ? expr_base(statement.value) : NULL;
        if (i >= first + count || (statement.variable != NO_VARIABLE && !base))
            program->statements[kept++] = statement;
        else if (statement.variable != NO_VARIABLE)
            bypasses[statement.variable] = base;
    }
    program->statement_count = kept;
    for (int i = 0; i < program->output_count; i++)
        program->outputs[i] = expr_substitute(arena, program->outputs[i], bypasses);
}

bool drop_statement_chunks(Reducer *reducer) {
    return drop_chunks(reducer, reducer->best.program.statement_count, SMALLEST_CHUNK,
                       remove_statements);
}

bool drop_statement(Reducer *reducer, const Site *site) {
    if (!site_is_statement(&reducer->best.program, site))
        return false;
    Case draft = reducer_draft(reducer);
    Program *program = &draft.program;
    int variable = program->statements[site->statement].variable;
    if (variable != NO_VARIABLE && program_count_uses(reducer->drafts, program)[variable])
        remove_statements(reducer->drafts, &draft, site->statement, 1);
    else
        array_remove(program->statements, sizeof(Statement), &program->statement_count,
                     site->statement, 1);
    return reducer_try(reducer, draft);
}

bool drop_unused_input(Reducer *reducer, int input) {
    Case draft = reducer_draft(reducer);
    draft_remove_input(&draft, input); // invalid if it is used
    return reducer_try(reducer, draft);
}

static Case draft_ending(Reducer *reducer, int statement_count, const Expr *output) {
    Case draft = reducer_draft(reducer);
    draft.program.statement_count = statement_count;
    draft.program.output_count = 1;
    draft.program.outputs[0] = output;
    return draft;
}

static bool try_ending(Reducer *reducer, int statement_count, const Expr *output) {
    return output && output->type == TYPE_TENSOR &&
           reducer_try(reducer, draft_ending(reducer, statement_count, output));
}

static bool try_ending_with(Reducer *reducer, int statement, const Expr *value) {
    if (value->kind == EXPR_CALL && value->in_place &&
        statement < reducer->best.program.statement_count)
        return try_ending(reducer, statement + 1, expr_base(value));
    return try_ending(reducer, statement, value);
}

// Shortest first, since the first that fails is then the one to keep.
bool drop_ending(Reducer *reducer) {
    const Program *program = &reducer->best.program;
    int stride = program->statement_count / MOST_ENDINGS + 1;
    for (int i = stride - 1; i < program->statement_count; i += stride)
        if (try_ending_with(reducer, i, program->statements[i].value))
            return true;
    return false;
}

// Also tries the variables that are written, for a failure that needs no other output.
bool return_intermediate(Reducer *reducer, const Site *site) {
    const Expr *expr = site->expr;
    if (expr->kind != EXPR_CALL)
        return false;
    return try_ending_with(reducer, site->statement, expr) ||
           (expr->in_place &&
            try_ending(reducer, reducer->best.program.statement_count, expr_base(expr)));
}

// For a failure in how an input is taken in, whatever reads it.
bool return_input(Reducer *reducer, int input) {
    const Expr *variable =
        expr_variable(reducer->drafts, reducer->best.program.inputs[input].variable, TYPE_TENSOR);
    if (try_ending(reducer, 0, variable) ||
        try_ending(reducer, 0, expr_clone(reducer->drafts, variable)))
        return true;
    const Input *declared = &reducer->best.program.inputs[input];
    if (!declared->constant && !declared->layout)
        return false;
    // Where it is only returned, a constant is folded and a strided input is copied another way.
    Case draft = draft_ending(reducer, 0, variable);
    draft.program.inputs[input].constant = false;
    draft.program.inputs[input].layout = NULL;

    return reducer_try(reducer, draft);
}
