// The way from a draft to the predicate: the one place where candidates are checked and accepted.
#include "corpus/case/aliases.h"
#include "corpus/case/printer.h"
#include "corpus/case/settings.h"
#include "generators/reduce/reducer.h"

Case reducer_draft(Reducer *reducer) {
    return draft_of(reducer->drafts, &reducer->best);
}

static bool binds_what_it_reads(Arena *arena, const Program *program) {
    int *unbound = program_count_uses(arena, program);
    for (int i = 0; i < program->input_count; i++)
        unbound[program->inputs[i].variable] = 0;
    for (int i = 0; i < program->statement_count; i++)
        if (program->statements[i].variable != NO_VARIABLE)
            unbound[program->statements[i].variable] = 0;
    for (int variable = 0; variable < program->variable_count; variable++)
        if (unbound[variable])
            return false;
    return true;
}

// What a case file's reader demands of a run, beyond what the reference does.
static bool fits_declarations(Arena *arena, const Case *subject, const Run *run) {
    NameTable first_axes = {arena};
    for (int i = 0; i < subject->program.input_count; i++) {
        const Input *input = &subject->program.inputs[i];
        if (input->constant && !tensor_identical(&run->inputs[i], &subject->runs[0].inputs[i]))
            return false;
        for (int axis = 0; axis < input->rank; axis++) {
            const Dim *dim = &input->dims[axis];
            if (dim->name && name_table_get(&first_axes, dim->name) < 0)
                name_table_set(&first_axes, dim->name, i * MAX_RANK + axis);
            int first = dim->name ? name_table_get(&first_axes, dim->name) : 0;
            int64_t size =
                dim->name ? run->inputs[first / MAX_RANK].shape.dims[first % MAX_RANK] : dim->size;
            if (run->inputs[i].shape.dims[axis] != size)
                return false;
        }
    }
    return true;
}

static void declare_from_data(Input *input, const Tensor *tensor) {
    input->dtype = tensor->dtype;
    input->rank = tensor->shape.rank;
    for (int axis = 0; axis < input->rank; axis++)
        input->dims[axis].size = input->dims[axis].name ? 0 : tensor->shape.dims[axis];
}

static bool rebuild_program(Arena *arena, const Case *draft, Program *program) {
    if (!binds_what_it_reads(arena, &draft->program))
        return false;
    Program renamed = program_renamed(arena, &draft->program);
    for (int i = 0; i < renamed.input_count; i++)
        declare_from_data(&renamed.inputs[i], &draft->runs[0].inputs[i]);
    Source source = program_print(arena, &renamed);
    Diagnostic ignored;
    if (!program_parse(arena, &source, program, &ignored))
        return false;
    for (int i = 0; i < renamed.input_count; i++) {
        const Layout *layout = renamed.inputs[i].layout;
        program->inputs[i].layout = layout ? arena_copy(arena, layout, sizeof *layout) : NULL;
        program->inputs[i].constant = renamed.inputs[i].constant;
    }
    return true;
}

// An alias follows the data of its base, and ends where an edit has made the two unlike.
static void keep_aliases(Arena *arena, const Program *program, const Run *draft, Run *run) {
    for (int i = 0; i < program->input_count; i++) {
        Alias alias = run_alias(draft, i);
        if (alias.kind == ALIAS_NONE || alias_obstacle(program, run, i, alias.of))
            continue;
        if (!run->aliases)
            run->aliases = ARENA_ARRAY(arena, Alias, program->input_count);
        run->aliases[i] = alias;
        run->inputs[i] = tensor_copy(arena, &run->inputs[alias.of]);
    }
}

bool case_rebuild(Arena *arena, const Case *draft, Case *rebuilt) {
    *rebuilt = (Case){.run_count = draft->run_count,
                      .runs = ARENA_ARRAY(arena, Run, draft->run_count),
                      .settings = settings_copy(arena, &draft->settings)};
    if (!rebuild_program(arena, draft, &rebuilt->program))
        return false;
    for (int run = 0; run < draft->run_count; run++) {
        Tensor *inputs = ARENA_ARRAY(arena, Tensor, draft->program.input_count);
        for (int i = 0; i < draft->program.input_count; i++)
            inputs[i] = tensor_copy(arena, &draft->runs[run].inputs[i]);
        rebuilt->runs[run].inputs = inputs;
        keep_aliases(arena, &rebuilt->program, &draft->runs[run], &rebuilt->runs[run]);
        if (!fits_declarations(arena, rebuilt, &rebuilt->runs[run]))
            return false;
    }
    return true;
}

static uint64_t fingerprint(Arena *arena, const Case *subject) {
    const Program *program = &subject->program;
    Text text = {arena};
    Source source = program_print(arena, program);
    for (int i = 0; i < source.program.count; i++)
        text_printf(&text, "%s\n", source.program.lines[i]);
    for (int i = 0; i < program->input_count; i++) {
        const Layout *layout = program->inputs[i].layout;
        text_printf(&text, "%s %d %lld\n", source.inputs.lines[i], program->inputs[i].constant,
                    layout ? (long long)layout->offset : -1);
        for (int axis = 0; layout && axis < program->inputs[i].rank; axis++)
            text_printf(&text, "%d %lld\n", layout->order[axis], (long long)layout->steps[axis]);
        for (int run = 0; run < subject->run_count; run++) {
            const Tensor *tensor = &subject->runs[run].inputs[i];
            Alias alias = run_alias(&subject->runs[run], i);
            if (alias.kind != ALIAS_NONE)
                text_add(&text, alias_text(arena, program, alias));
            text_add(&text, shape_text(arena, &tensor->shape));
            text_add_bytes(&text, tensor->data, tensor_bytes(tensor));
        }
    }
    return text_hash(text.bytes, text.length);
}

static Offer ask(Reducer *reducer, Arena *scratch, const Case *candidate) {
    unsigned long long print = fingerprint(scratch, candidate);
    if (name_table_get(&reducer->tried, arena_printf(scratch, "%llx", print)) >= 0)
        return OFFER_DECLINED;
    Expectation expectation;
    Diagnostic ignored;
    if (!(reducer->estimated ? reference_expect_deeply
                             : reference_expect)(scratch, candidate, &expectation, &ignored) ||
        expectation_inconclusive(candidate, &expectation))
        return OFFER_INVALID;
    bool vague = expectation_vague(scratch, candidate, &expectation) != NULL;
    bool malformed = expectation_is_malformed(candidate, &expectation);
    if ((vague && !reducer->vague) || (malformed && !reducer->malformed))
        return OFFER_INVALID;
    name_table_set(&reducer->tried, arena_printf(reducer->tried.arena, "%llx", print), 0);
    Arena own = {0};
    ReduceAnswer answer =
        reducer->predicate(reducer->context, &own, candidate, &expectation, reducer->step);
    arena_free(&own);
    reducer->stopped = answer == REDUCE_STOP;
    if (answer == REDUCE_KEEP) {
        reducer->vague = vague;
        reducer->malformed = malformed;
        reducer->estimated = expectation_is_estimated(candidate, &expectation);
    }
    return answer == REDUCE_KEEP ? OFFER_ACCEPTED : OFFER_DECLINED;
}

// On acceptance `arena` and the reducer's change places.
static Offer consider(Reducer *reducer, Arena *arena, const Case *draft) {
    Case candidate;
    if (!case_rebuild(arena, draft, &candidate))
        return OFFER_INVALID;
    Sites sites = program_sites(arena, &candidate.program);
    Measure measure = measure_case(&candidate, &sites);
    if (!measure_less(&measure, &reducer->measure))
        return OFFER_DECLINED;
    Arena scratch = {0};
    Offer offer = ask(reducer, &scratch, &candidate);
    arena_free(&scratch);
    if (offer == OFFER_ACCEPTED) {
        Arena old = reducer->best_arena;
        reducer->best_arena = *arena;
        *arena = old;
        reducer->best = candidate;
        reducer->sites = sites;
        reducer->measure = measure;
    }
    return offer;
}

Offer reducer_offer(Reducer *reducer, Case *draft) {
    if (reducer->stopped)
        return OFFER_DECLINED;
    Arena arena = {0};
    if (reducer->prunes)
        draft_prune(&arena, draft);
    if (reducer->recounted)
        draft_recount(reducer->drafts, draft, reducer->recounted->variable);
    Offer offer = consider(reducer, &arena, draft);
    arena_free(&arena);
    return offer;
}

bool reducer_try_at(Reducer *reducer, const Site *site, const Expr *replacement) {
    Case draft = reducer_draft(reducer);
    draft_replace(reducer->drafts, &draft, site->expr, replacement);
    return reducer_try(reducer, draft);
}

bool reducer_try_map(Reducer *reducer, ExprMap *map, void *context) {
    Case draft = reducer_draft(reducer);
    draft_map(reducer->drafts, &draft, 0, map, context);
    return reducer_try(reducer, draft);
}
