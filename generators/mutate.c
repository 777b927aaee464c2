// Start here, then read mutate/graft.h. A mutation carries the parent into a fresh builder, and
// does one thing differently on the way.
#include "generators/mutate.h"

#include "corpus/case/aliases.h"
#include "generators/generate/aliasing.h"
#include "generators/generate/finish.h"
#include "generators/generate/gradient.h"
#include "generators/generate/large.h"
#include "generators/generate/step.h"
#include "generators/motifs/insert.h"
#include "generators/motifs/library.h"
#include "generators/mutate/edits.h"
#include "generators/reduce/draft.h"

// Without a limit, coverage favours ever longer programs, which are slow and hide their own faults.
enum { LONGEST_GROWN = 24, LONGEST_SPLICE = 6, TRIES = 4, TRIES_PER_EDIT = 3, KINDS_OF_MISS = 6 };
// Even where another size is 0, a compiler may loop over these.
enum { MOST_POSITIONS = 1 << 20 };

Mutation mutation_draw(Random *random) {
    static const int WEIGHTS[MUTATION_COUNT] = {
        [MUTATION_INSERT] = 20, [MUTATION_REPLACE] = 14, [MUTATION_REMOVE] = 8,
        [MUTATION_SPLICE] = 10, [MUTATION_OPERAND] = 6,  [MUTATION_BOUND] = 12,
        [MUTATION_MASK] = 3,    [MUTATION_SIZE] = 10,    [MUTATION_DTYPE] = 9,
        [MUTATION_DATA] = 5,    [MUTATION_STORAGE] = 3,  [MUTATION_NEAR_MISS] = 40,
        [MUTATION_MOTIF] = 10,
    };
    return (Mutation)random_weighted(random, WEIGHTS, MUTATION_COUNT);
}

static int statement_count(const Graft *graft) {
    return graft->program.statement_count;
}

// Carries over what comes before a place drawn from the first `places`, and returns that.
static int graft_up_to_any(Graft *graft, int places) {
    int position = below(graft->builder, places);
    graft_range(graft, 0, position);
    return position;
}

static bool graft_rest(Graft *graft, int position) {
    graft_range(graft, position, statement_count(graft));
    return true;
}

static bool graft_rest_after_addition(Graft *graft, int position) {
    if (chance(graft->builder, 65))
        graft_divert(graft);
    return graft_rest(graft, position);
}

// What is added comes after the first statement, or it would have nothing to work on.
static int graft_up_to_addition(Graft *graft) {
    int position = statement_count(graft) ? 1 + below(graft->builder, statement_count(graft)) : 0;
    graft_range(graft, 0, position);
    return position;
}

static bool insert_statement(Graft *graft) {
    if (statement_count(graft) >= LONGEST_GROWN)
        return false;
    int position = graft_up_to_addition(graft);
    Builder *builder = graft->builder;
    if (builder->swarm.takes_gradient)
        gradient_add(builder);
    return (builder->progress.leaves || step_add(builder)) &&
           graft_rest_after_addition(graft, position);
}

static bool splice_statements(Graft *graft, const Case *donor) {
    Builder *builder = graft->builder;
    if (!donor || statement_count(graft) >= LONGEST_GROWN)
        return false;
    int position = graft_up_to_addition(graft), before = builder->progress.statement_count;
    Graft *scion = graft_start(builder, donor);
    scion->borrowing = 75;
    int first = chance(builder, 50) ? 0 : below(builder, statement_count(scion));
    int end = first + 1 + below(builder, LONGEST_SPLICE);
    graft_range(scion, first, end < statement_count(scion) ? end : statement_count(scion));
    return builder->progress.statement_count > before && graft_rest_after_addition(graft, position);
}

// The same operator with other arguments, one of its group, or any.
static OpId draw_replacement(Builder *builder, OpId old) {
    if (chance(builder, 35))
        return old;
    bool sibling = chance(builder, 50);
    int weights[MAX_OPS];
    for (int op = 0; op < op_count(); op++)
        weights[op] = sibling ? OPS[op].group == OPS[old].group : builder->swarm.op_weights[op];
    int op = random_weighted(builder->random, weights, op_count());
    return op >= 0 ? (OpId)op : old;
}

static bool replace_statement(Graft *graft) {
    if (statement_count(graft) == 0)
        return false;
    int position = graft_up_to_any(graft, statement_count(graft));
    const Expr *old = graft->program.statements[position].value;
    return old->type == TYPE_TENSOR &&
           graft_redrawn(graft, position, draw_replacement(graft->builder, old->op)) &&
           graft_rest(graft, position + 1);
}

static bool remove_statement(Graft *graft) {
    if (statement_count(graft) < 2)
        return false;
    int position = graft_up_to_any(graft, statement_count(graft));
    graft_bypass(graft, position);
    return graft_rest(graft, position + 1);
}

// The first statement that takes the edit, from a random place on.
static bool edit_statement(Graft *graft, GraftEdit *edit) {
    for (int position = graft_up_to_any(graft, statement_count(graft));
         position < statement_count(graft); position++) {
        for (int tries = 0; tries < TRIES_PER_EDIT; tries++)
            if (graft_statement(graft, position, edit))
                return graft_rest(graft, position + 1);
        graft_range(graft, position, position + 1);
    }
    return false;
}

static bool edit_inputs(Graft *graft, void (*edit)(Builder *, void *)) {
    return builder_attempt(graft->builder, edit, graft) && graft_rest(graft, 0);
}

static void carry_near_miss(Builder *builder, void *context) {
    Graft *graft = graft_start(builder, context);
    near_miss_graft(graft, miss_draw(builder->random));
    graft_keep_outputs(graft);
}

static bool add_near_miss(Builder *builder, const Case *parent) {
    builder->swarm.extra_outputs = 0;
    for (int tries = 0; tries < KINDS_OF_MISS; tries++)
        if (builder_attempt_whole(builder, carry_near_miss, (void *)parent))
            return true;
    return false;
}

// Mostly at the end, where it leaves whole what the case has.
static bool add_motif(Graft *graft) {
    Builder *builder = graft->builder;
    if (statement_count(graft) >= 2 * LONGEST_GROWN)
        return false;
    int position = statement_count(graft);
    if (chance(builder, 60))
        graft_rest(graft, 0);
    else
        position = graft_up_to_addition(graft);
    double place = random_fraction(builder->random);
    Insertion insertion = {motif_at(builder->options, place), .fed = 100, .tries = 2 * TRIES};
    return motif_insert(builder, &insertion) && graft_rest_after_addition(graft, position);
}

static bool apply(Graft *graft, const Lineage *lineage, Mutation mutation) {
    switch (mutation) {
    case MUTATION_INSERT:
        return insert_statement(graft);
    case MUTATION_REPLACE:
        return replace_statement(graft);
    case MUTATION_REMOVE:
        return remove_statement(graft);
    case MUTATION_SPLICE:
        return splice_statements(graft, lineage->donor);
    case MUTATION_OPERAND:
        return edit_statement(graft, edit_operand);
    case MUTATION_BOUND:
        return edit_statement(graft, edit_bound);
    case MUTATION_MASK:
        return edit_inputs(graft, edit_mask);
    case MUTATION_SIZE:
        return edit_inputs(graft, edit_size);
    case MUTATION_DTYPE:
        return chance(graft->builder, 25) ? edit_statement(graft, edit_dtype_argument)
                                          : edit_inputs(graft, edit_input_dtype);
    case MUTATION_DATA:
        return edit_inputs(graft, edit_data);
    case MUTATION_STORAGE:
        return edit_inputs(graft, edit_storage);
    case MUTATION_NEAR_MISS:
        return add_near_miss(graft->builder, lineage->parent);
    case MUTATION_MOTIF:
        return add_motif(graft);
    }
    bug("mutation %d is not in the list", mutation);
}

// Results may be a few times the room, so a large parent keeps its statements.
static void make_room(Builder *builder, const Case *parent) {
    enum { MOST_ROOM = 5000 };
    int64_t needed = case_largest_input(parent);
    if (needed > builder->swarm.room)
        builder->swarm.room = needed < MOST_ROOM ? needed : MOST_ROOM;
    const GeneratorOptions *options = builder->options;
    if (!options->full_mix && !options->own_motifs && !profile_is_of_motifs(options->profile))
        return;
    builder->progress.least_room = motif_room(needed < MOST_LARGE ? needed : MOST_LARGE);
    builder->in_motif = true;
    // Whatever is left of the parent's motif counts as one.
    builder_note(builder, PROFILE_MOTIFS);
    builder_note(builder, PROFILE_EXACT_MOTIFS);
}

static bool has_modest_sizes(const Builder *builder) {
    FOR_EACH_VARIABLE (variable, builder->progress.tensors) {
        const Form *form = &builder->variables[variable]->form;
        double positions = 1;
        for (int axis = 0; axis < form->rank; axis++)
            if (extent_most(form->dims[axis]) > 0)
                positions *= (double)extent_most(form->dims[axis]);
        if (positions > MOST_POSITIONS)
            return false;
    }
    return true;
}

static bool is_same_case(const Case *a, const Case *b) {
    bool same = a->run_count == b->run_count && program_equal(&a->program, &b->program);
    for (int run = 0; same && run < a->run_count; run++)
        for (int i = 0; same && i < a->program.input_count; i++)
            same = tensor_identical(&a->runs[run].inputs[i], &b->runs[run].inputs[i]);
    return same;
}

bool mutate_case(Arena *arena, Random *random, const Lineage *lineage, Mutation mutation,
                 Generated *mutant) {
    const Case *parent = lineage->parent;
    Builder *builder = ARENA_NEW(arena, Builder);
    GeneratorOptions options = *lineage->options;
    if (!options.runs)
        options.runs =
            parent->run_count < MOST_GENERATED_RUNS ? parent->run_count : MOST_GENERATED_RUNS;
    for (int tries = 0; tries < TRIES; tries++) {
        builder_start(builder, arena, random, &options);
        make_room(builder, parent);
        builder->swarm.extra_outputs /= 4;
        Graft *graft = graft_start(builder, parent);
        if (!apply(graft, lineage, mutation) || !has_modest_sizes(builder))
            continue;
        if (chance(builder, 80))
            graft_keep_outputs(graft);
        if (!finish_case(builder, mutant) || is_same_case(&mutant->subject, parent))
            continue;
        // The builder knows no aliases, so they are drawn anew.
        if (case_has_aliases(parent))
            aliasing_add(builder, 90, mutant);
        return true;
    }
    return false;
}
