// The reducer's passes, in order, and the loop that runs them until none finds anything.
// reduce/reducer.h says how a pass works, and reduce/measure.h what counts as smaller.
#include "generators/reduce.h"

#include <string.h>

#include "generators/reduce/reducer.h"

// A step, and what it is taken on: the whole case, each input or each site.
typedef struct {
    bool (*on_case)(Reducer *reducer);
    bool (*on_input)(Reducer *reducer, int input);
    bool (*on_site)(Reducer *reducer, const Site *site);
    ReduceStep step; // STEP_STRUCTURE, unless it is given
} Pass;

// Those that take most away come first, which leaves the others less to ask about.
static const Pass PASSES[] = {
    {.on_case = drop_dead_code},
    {.on_case = drop_runs},
    {.on_case = scale_sizes},
    {.on_input = simplify_alias, .step = STEP_DETAIL},
    {.on_case = drop_outputs},
    {.on_case = drop_ending},
    {.on_case = drop_statement_chunks},
    {.on_site = replace_by_input},
    {.on_site = drop_statement},
    {.on_site = replace_write_by_input},
    {.on_site = return_intermediate},
    {.on_site = replace_by_operand},
    {.on_input = drop_unused_input},
    {.on_input = return_input},
    {.on_case = inline_all_variables, .step = STEP_INLINE},
    {.on_site = inline_variable, .step = STEP_INLINE},
    {.on_site = replace_by_literal, .step = STEP_DETAIL},
    {.on_site = simplify_write, .step = STEP_DETAIL},
    {.on_site = use_synonym, .step = STEP_SYNONYM},
    {.on_site = simplify_operator, .step = STEP_OPERATOR},
    {.on_site = inline_composite, .step = STEP_SYNONYM},
    {.on_site = drop_arguments, .step = STEP_DETAIL},
    {.on_input = simplify_storage, .step = STEP_DETAIL},
    {.on_input = make_static, .step = STEP_DETAIL},
    {.on_input = shrink_sizes, .step = STEP_DETAIL},
    {.on_input = shrink_rank, .step = STEP_DETAIL},
    {.on_input = simplify_dtype, .step = STEP_DTYPE},
    {.on_site = simplify_dtype_argument, .step = STEP_DTYPE},
    {.on_site = shrink_literal, .step = STEP_DETAIL},
    {.on_case = respell_all, .step = STEP_DETAIL},
    {.on_site = respell, .step = STEP_DETAIL},
    {.on_input = simplify_data, .step = STEP_DETAIL},
    {.on_site = simplify_write_over_new_data, .step = STEP_DETAIL},
};

static int place_count(const Reducer *reducer, const Pass *pass) {
    return pass->on_site    ? reducer->sites.count
           : pass->on_input ? reducer->best.program.input_count
                            : 1;
}

static bool take_step(Reducer *reducer, const Pass *pass, int place) {
    arena_reset(reducer->drafts);
    if (pass->on_site)
        return pass->on_site(reducer, &reducer->sites.all[place]);
    return pass->on_input ? pass->on_input(reducer, place) : pass->on_case(reducer);
}

// Stays at a place for as long as it gives way.
static bool run_pass(Reducer *reducer, const Pass *pass) {
    bool progressed = false;
    reducer->step = pass->step;
    for (int place = 0; place < place_count(reducer, pass) && !reducer->stopped;) {
        if (take_step(reducer, pass, place))
            progressed = true;
        else
            place++;
    }
    return progressed;
}

static const char *copy_string(Arena *arena, const char *string) {
    return string ? arena_string(arena, string, strlen(string)) : NULL;
}

static void copy_remarks(Arena *arena, const Case *from, Case *to) {
    to->note = copy_string(arena, from->note);
    to->origin = copy_string(arena, from->origin);
    for (int i = 0; i < from->attachment_count; i++) {
        Attachment copy = {copy_string(arena, from->attachments[i].key),
                           copy_string(arena, from->attachments[i].json)};
        ARENA_PUSH(arena, to->attachments, to->attachment_count, copy);
    }
}

static void store_outputs(Arena *arena, Case *subject) {
    Expectation expectation;
    Diagnostic diagnostic;
    if (!reference_expect_deeply(arena, subject, &expectation, &diagnostic))
        bug("a reduced case is invalid: %s", diagnostic.message);
    for (int run = 0; run < subject->run_count; run++) {
        if (expectation.runs[run].inconclusive)
            continue;
        run_store_expected(arena, subject, run, &expectation.runs[run]);
    }
}

static Case rebuilt(Arena *arena, const Case *valid) {
    Case copy;
    if (!case_rebuild(arena, valid, &copy))
        bug("a valid case does not survive printing");
    return copy;
}

static void note_oracle(Reducer *reducer, const Case *valid) {
    Arena scratch = {0};
    Expectation expectation;
    Diagnostic unused;
    if (reference_expect_deeply(&scratch, valid, &expectation, &unused)) {
        reducer->vague = expectation_vague(&scratch, valid, &expectation) != NULL;
        reducer->malformed = expectation_is_malformed(valid, &expectation);
        reducer->estimated = expectation_is_estimated(valid, &expectation);
    }
    arena_free(&scratch);
}

Case reduce_case(Arena *arena, const Case *failing, ReducePredicate *predicate, void *context) {
    Arena drafts = {0}, memory = {0};
    Reducer reducer = {predicate, context, .drafts = &drafts, .tried = {&memory}};
    reducer.best = rebuilt(&reducer.best_arena, failing);
    note_oracle(&reducer, failing);
    reducer.sites = program_sites(&reducer.best_arena, &reducer.best.program);
    reducer.measure = measure_case(&reducer.best, &reducer.sites);
    for (int pass = 0, idle = 0; idle < COUNT_OF(PASSES); pass = (pass + 1) % COUNT_OF(PASSES))
        idle = run_pass(&reducer, &PASSES[pass]) ? 0 : idle + 1;
    Case reduced = rebuilt(arena, &reducer.best);
    copy_remarks(arena, failing, &reduced);
    store_outputs(arena, &reduced);
    arena_free(&reducer.best_arena);
    arena_free(&drafts);
    arena_free(&memory);
    return reduced;
}
