#include "generators/generate/aliasing.h"

#include "corpus/case/aliases.h"
#include "generators/reduce/draft.h"

enum { TRIES = 3 };

static bool is_changed(const Case *subject, int input) {
    for (int run = 0; run < subject->run_count; run++)
        if (subject->runs[run].mutated && subject->runs[run].mutated[input].data)
            return true;
    return false;
}

// -1 if the program changes none.
static int draw_changed_input(Builder *builder, const Case *subject) {
    int chosen = -1;
    for (int i = 0, seen = 0; i < subject->program.input_count; i++)
        if (is_changed(subject, i) && below(builder, ++seen) == 0)
            chosen = i;
    return chosen;
}

// Another input that could be the same tensor in that run; -1 if there is none.
static int draw_partner(Builder *builder, const Case *subject, const Run *run, int input) {
    int chosen = -1;
    for (int i = 0, seen = 0; i < subject->program.input_count; i++)
        if (i != input && !alias_obstacle(&subject->program, run, i, input) &&
            below(builder, ++seen) == 0)
            chosen = i;
    return chosen;
}

typedef struct {
    int variable;
    const Expr *twin;
    uint64_t chosen; // a bit for each use, in turn
    int uses, moved;
} Split;

static const Expr *map_use(Arena *arena, void *context, const Site *site, const Expr *mapped) {
    (void)arena, (void)site;
    Split *split = context;
    if (mapped->kind != EXPR_VARIABLE || mapped->variable != split->variable ||
        !(split->chosen >> split->uses++ % 64 & 1))
        return mapped;
    split->moved++;
    return split->twin;
}

// Gives some uses of an input to a new one like it, and returns that; or -1.
static int add_partner(Builder *builder, Case *draft, int input) {
    Arena *arena = builder->arena;
    Tensor *values = ARENA_ARRAY(arena, Tensor, draft->run_count);
    for (int run = 0; run < draft->run_count; run++)
        values[run] = draft->runs[run].inputs[input];
    Input declared = draft->program.inputs[input];
    Split split = {declared.variable, draft_add_input(arena, draft, declared, values),
                   random_next(builder->random)};
    draft_map(arena, draft, 0, map_use, &split);
    draft->program = program_renamed(arena, &draft->program);
    return 0 < split.moved && split.moved < split.uses ? draft->program.input_count - 1 : -1;
}

// The runs from `first` on, but never all, so that a compiler meets both ways round.
static void alias_runs(Builder *builder, Case *draft, int first, int input, int other) {
    int earlier = input < other ? input : other, later = input + other - earlier;
    Alias *aliases = ARENA_ARRAY(builder->arena, Alias, draft->program.input_count);
    aliases[later] = (Alias){chance(builder, 40) ? ALIAS_VIEW : ALIAS_SAME, earlier};
    int end = first + 1 + below(builder, draft->run_count - (first > 0 ? first : 1));
    for (Run *run = draft->runs + first; run < draft->runs + end; run++) {
        if (alias_obstacle(&draft->program, run, later, earlier))
            break;
        run->inputs[other] = run->inputs[input];
        run->aliases = aliases;
    }
}

static bool store_if_conclusive(Builder *builder, Generated *candidate) {
    Arena *arena = builder->arena;
    Case *subject = &candidate->subject;
    Expectation *expectation = &candidate->expectation;
    if (!reference_expect_within(arena, subject, MAX_GENERATED_RANK * builder_room(builder),
                                 expectation, &(Diagnostic){0}) ||
        expectation_inconclusive(subject, expectation) ||
        expectation_vague(arena, subject, expectation))
        return false;
    for (int run = 0; run < subject->run_count; run++)
        run_store_expected(arena, subject, run, &expectation->runs[run]);
    return true;
}

static bool try_aliasing(Builder *builder, Generated *generated) {
    const Case *subject = &generated->subject;
    int input = draw_changed_input(builder, subject), first = below(builder, subject->run_count);
    if (input < 0)
        return false;
    Generated candidate = {draft_of(builder->arena, subject)};
    int other = draw_partner(builder, subject, &subject->runs[first], input);
    if (other < 0 || chance(builder, 30))
        other = add_partner(builder, &candidate.subject, input);
    if (other < 0)
        return false;
    alias_runs(builder, &candidate.subject, first, input, other);
    if (!store_if_conclusive(builder, &candidate))
        return false;
    *generated = candidate;
    return true;
}

// An alias would let a history out through an input that the builder has kept plain.
static bool has_gradients(const Builder *builder) {
    return builder->machines[0].tape != NULL;
}

void aliasing_add(Builder *builder, int percent, Generated *generated) {
    if (builder->options->skip_aliases || generated->subject.run_count < 2 ||
        has_gradients(builder) || !chance(builder, percent))
        return;
    for (int tries = 0; tries < TRIES; tries++)
        if (try_aliasing(builder, generated))
            return;
}
