#include "generators/generate/outline.h"

#include "generators/generate/gradient.h"
#include "generators/generate/large.h"
#include "generators/generate/rules.h"
#include "generators/generate/step.h"
#include "generators/motifs/insert.h"
#include "generators/motifs/library.h"

enum {
    LARGE_PERCENT = 3,
    NEAR_MISS_PERCENT = 70,
    KINDS_OF_MISS = 8,
    TRIES_PER_MISS = 3,
    TRIES = 8
};

enum { LARGEST_IN_MOTIF = 6000, MOST_SOUGHT = 32 };

static const double MOTIF_SHARE = 0.55, COMPOSITE_SHARE = 0.5;

// From 0 to below 1. Steps of an irrational length cover that range more evenly than chance does.
static double place_of(uint64_t seed, uint64_t index, int sequence) {
    // The fractions of the golden ratio, and of the roots of 2, 3 and 7.
    static const uint64_t STEPS[] = {0x9e3779b97f4a7c15U, 0x6a09e667f3bcc909U, 0xbb67ae8584caa73bU,
                                     0xa54ff53a5f1d36f1U};
    Random start = random_seeded(seed, UINT64_MAX - (uint64_t)sequence);
    return (double)((random_next(&start) + index * STEPS[sequence]) >> 11) * 0x1p-53;
}

static int composite_at(const GeneratorOptions *options, double place) {
    int weights[MAX_OPS] = {0};
    double total = 0;
    for (int op = PRIMITIVE_COUNT; op < op_count(); op++)
        total += weights[op] = swarm_composite_weight(options, op);
    double left = place * total;
    for (int op = PRIMITIVE_COUNT; op < op_count(); op++)
        if ((left -= weights[op]) < 0)
            return op;
    return NO_OP;
}

static double motif_share(const GeneratorOptions *options) {
    if (profile_is_of_motifs(options->profile))
        return 1;
    if (!options->full_mix && !options->own_motifs)
        return 0;
    bool has_other_aim =
        options->large || (options->profile != PROFILE_ALL && options->profile != PROFILE_STATIC);
    return has_other_aim && !options->own_motifs ? MOTIF_SHARE / 2 : MOTIF_SHARE;
}

// One that the options rule out is left out; where motifs have been asked for, another is sought.
static void add_to_chain(Outline *outline, Random *random, const GeneratorOptions *options,
                         double place) {
    bool insists = options->own_motifs || profile_is_of_motifs(options->profile);
    bool is_narrowed = generator_options_skipped_ops(options) > 0;
    for (int left = insists ? MOST_SOUGHT : 1; left > 0; left--) {
        Insertion wanted = {motif_at(options, place), .tries = 2};
        if (!is_narrowed || motif_is_admitted(options, random, &wanted)) {
            outline->motifs[outline->motif_count++] = wanted.motif;
            return;
        }
        place = random_fraction(random);
    }
}

// Where the operator stands in a motif, it meets the rewrites that are written for it.
static void seek_motif_with_required(Outline *outline, Random *random,
                                     const GeneratorOptions *options) {
    for (int left = MOST_SOUGHT * 4; left > 0; left--) {
        const Motif *motif = motif_at(options, random_fraction(random));
        if (motif_mentions(motif, (OpId)outline->required)) {
            outline->motifs[0] = motif;
            return;
        }
    }
}

static bool draws_large(Random *random, const GeneratorOptions *options) {
    // With few operators, cases are so cheap that the large ones would take most of the time.
    return options->large || (options->full_mix && random_percent(random, LARGE_PERCENT) &&
                              generator_options_skipped_ops(options) < op_count() / 2);
}

Outline outline_draw(Random *random, const GeneratorOptions *options, uint64_t seed,
                     uint64_t index) {
    Outline outline = {.composite = NO_OP, .required = NO_OP};
    if (options->profile == PROFILE_EXACT_MOTIFS)
        return (Outline){1, {motif_numbered(options, index)}, NO_OP, .required = NO_OP};
    if (options->required_count)
        outline.required = (int)options->required[random_below(random, options->required_count)];
    if (draws_large(random, options))
        outline.elements = large_draw_count(random, options);
    double share = motif_share(options), place = place_of(seed, index, 0);
    if (place < share && !(outline.elements && share < 1 && random_percent(random, 40))) {
        outline.elements = outline.elements < LARGEST_IN_MOTIF ? outline.elements : LEAST_LARGE;
        int count =
            outline.elements ? 1 : RANDOM_PICK(random, ((const int[]){1, 1, 2, 2, 2, 3, 3}));
        for (int i = 0; i < count; i++)
            add_to_chain(&outline, random, options, i ? place_of(seed, index, i) : place / share);
        if (outline.required != NO_OP && outline.motif_count && random_percent(random, 60))
            seek_motif_with_required(&outline, random, options);
    }
    place = place_of(seed, index, LONGEST_CHAIN);
    if (options->full_mix && !outline.elements && place < COMPOSITE_SHARE &&
        !profile_is_of_motifs(options->profile))
        outline.composite = composite_at(options, place / COMPOSITE_SHARE);
    return outline;
}

static void add_steps(Builder *builder, int count) {
    while (count > 0 && step_add(builder))
        count--;
}

// On the newest result, as the next layer of a model would be.
static void add_followers(Builder *builder, int count) {
    for (; count > 0; count--)
        step_add_on(builder, chance(builder, 80) ? builder_newest(builder) : NULL);
}

static bool add_motif(Builder *builder, Insertion insertion, bool misses) {
    insertion.tries = TRIES_PER_MISS;
    for (int kinds = 0; misses && kinds < (insertion.elements ? 2 : KINDS_OF_MISS); kinds++) {
        insertion.miss = miss_draw(builder->random);
        if (motif_insert(builder, &insertion))
            return true;
    }
    insertion.miss = MISS_NONE;
    insertion.tries = TRIES;
    return motif_insert(builder, &insertion);
}

// At most one motif of a chain is changed.
static bool add_chain(Builder *builder, const Outline *outline) {
    int missed = chance(builder, NEAR_MISS_PERCENT) ? below(builder, outline->motif_count) : -1;
    bool dynamic = chance(builder, builder->options->profile == PROFILE_DYNAMIC ? 100
                                   : builder->swarm.dynamic                     ? 20
                                                                                : 0);
    for (int i = 0; i < outline->motif_count; i++) {
        Insertion insertion = {outline->motifs[i], .fed = 90, .computed = 20,
                               .dynamic = dynamic && i == 0, .elements = outline->elements};
        if (i > 0 && chance(builder, 25))
            add_followers(builder, 1);
        if (!add_motif(builder, insertion, i == missed) && i == 0)
            return false;
    }
    return true;
}

static bool add_motifs(Builder *builder, const Outline *outline) {
    Swarm *swarm = &builder->swarm;
    if (builder->options->profile == PROFILE_EXACT_MOTIFS) {
        swarm->extra_outputs = 0;
        return add_motif(builder, (Insertion){outline->motifs[0]}, false);
    }
    // A value that is returned keeps many a rewrite from firing, which is a near miss of its own.
    swarm->extra_outputs = 0;
    swarm->dtype_weights[DTYPE_FLOAT32] += builder_allows_dtype(builder, DTYPE_FLOAT32) ? 3 : 0;
    if (!outline->elements && chance(builder, 15))
        add_steps(builder, 1 + below(builder, 2));
    builder->new_leaves = swarm->takes_gradient ? 80 : 0;
    bool added = add_chain(builder, outline);
    builder->new_leaves = 0;
    if (added && swarm->takes_gradient)
        gradient_take(builder);
    if (added)
        add_followers(builder, ONE_OF(builder, int, 0, 0, 1, 1, 2, 3));
    return added;
}

static bool add_body(Builder *builder, const Outline *outline) {
    int steps = 0;
    if (outline->motif_count) {
        if (!add_motifs(builder, outline) || (outline->elements && !large_front(builder)))
            return false;
        steps = builder->swarm.steps;
    } else if (outline->elements) {
        return large_add(builder, outline->elements);
    } else if (builder->swarm.takes_gradient) {
        steps = gradient_add(builder);
    }
    if (outline->composite != NO_OP) {
        int before =
            steps < builder->swarm.steps ? below(builder, builder->swarm.steps - steps) : 0;
        add_steps(builder, before);
        steps += before + step_add_call(builder, (OpId)outline->composite, NULL);
    }
    add_steps(builder, builder->swarm.steps - steps);
    return true;
}

// The others come only as arguments, or as a part of a gradient.
static bool is_drawn_alone(OpId op) {
    return rule_of(op).weight > 0;
}

static bool has_call(Builder *builder, OpId op) {
    return program_calls(
        &(Program){.statement_count = builder->progress.statement_count, builder->statements}, op);
}

// It has something to work on, and mostly something that works on its result, or nothing would
// fuse.
static bool add_required(Builder *builder, OpId op) {
    if (has_call(builder, op) || !is_drawn_alone(op))
        return true;
    if (!step_add_call(builder, op, chance(builder, 70) ? builder_newest(builder) : NULL))
        return false;
    add_followers(builder, below(builder, 4));
    return true;
}

bool outline_follow(Builder *builder, const Outline *outline) {
    if (outline->required == NO_OP)
        return add_body(builder, outline);
    OpId op = (OpId)outline->required;
    builder->swarm.takes_gradient |= op == op_called_just("grad");
    if (is_drawn_alone(op))
        builder->swarm.steps = below(builder, builder->swarm.steps);
    return add_body(builder, outline) && add_required(builder, op);
}
