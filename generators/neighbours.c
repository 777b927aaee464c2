#include "generators/neighbours.h"

#include "generators/generate/large.h"
#include "generators/mutate.h"
#include "generators/mutate/graft.h"
#include "generators/runs/vary_inputs.h"

// The builder needs room for the inputs, and for what a mutation adds.
enum { MOST_MUTABLE_TENSORS = MAX_VARIABLES * 3 / 4 };
enum { TRIES = 200, ONLY_INPUTS_PERCENT = 20, ALSO_INPUTS_PERCENT = 40, AGAIN_PERCENT = 35 };

bool neighbours_check_mutable(const Case *parent, Diagnostic *diagnostic) {
    int tensors = parent->program.input_count + program_operator_count(&parent->program);
    if (tensors > MOST_MUTABLE_TENSORS)
        return diagnose(diagnostic, "it has %d inputs and calls, and a mutant can keep %d", tensors,
                        MOST_MUTABLE_TENSORS);
    return case_largest_input(parent) <= MOST_LARGE ||
           diagnose(diagnostic, "an input has %lld elements, and a mutant can keep %d",
                    (long long)case_largest_input(parent), MOST_LARGE);
}

// One mutation, and at times a few more.
static bool mutate(Arena *arena, Random *random, const GeneratorOptions *options,
                   Generated *mutant) {
    const Case *parent = &options->parent->subject;
    if (!mutate_case(arena, random, &(Lineage){parent, parent, options}, mutation_draw(random),
                     mutant))
        return false;
    while (random_percent(random, AGAIN_PERCENT)) {
        Generated next;
        if (mutate_case(arena, random, &(Lineage){&mutant->subject, parent, options},
                        mutation_draw(random), &next))
            *mutant = next;
    }
    mutant->subject.settings = parent->settings;
    return true;
}

bool generate_or_derive(Arena *arena, const GeneratorOptions *options, uint64_t seed,
                        uint64_t index, Generated *generated, Diagnostic *diagnostic) {
    if (!options->parent)
        return generate_case(arena, options, seed, index, generated, diagnostic);
    Random random = random_seeded(seed, index);
    // Only the mutator obeys the narrowing flags.
    bool may_vary = !generator_options_are_narrowed(options);
    if (options->keeps_program || (may_vary && random_percent(&random, ONLY_INPUTS_PERCENT)))
        return vary_inputs(arena, &random, options->parent, options->runs, generated, diagnostic);
    for (int tries = 0; tries < TRIES; tries++) {
        Generated mutant;
        if (!mutate(arena, &random, options, &mutant))
            continue;
        if (!may_vary || !random_percent(&random, ALSO_INPUTS_PERCENT) ||
            !vary_inputs(arena, &random, &mutant, options->runs, generated, &(Diagnostic){0}))
            *generated = mutant;
        return true;
    }
    return diagnose(diagnostic, "--around: no mutant of the case fits the other flags");
}
