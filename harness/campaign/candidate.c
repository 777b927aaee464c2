#include "harness/campaign/candidate.h"

#include <string.h>

#include "corpus/case/case_file.h"
#include "generators/mutate.h"
#include "generators/neighbours.h"

enum { MUTATION_TRIES = 4 };

static GeneratorOptions options_under(const Plan *plan, const DrawnSettings *drawn) {
    GeneratorOptions options = plan->generator;
    options.large |= drawn->large;
    options.constants |= drawn->constants;
    return options;
}

static Candidate candidate_of(const Generated *generated, const DrawnSettings *drawn,
                              uint64_t index) {
    Candidate candidate = {
        index, {generated->subject, generated->expectation}, .parent_target = -1};
    candidate.checked.subject.settings = (Settings){drawn->count, drawn->items};
    return candidate;
}

// Where the user's options leave no case that suits the settings, any case will do.
bool candidate_generate(const Campaign *campaign, Arena *arena, const DrawnSettings *drawn,
                        uint64_t index, Candidate *candidate, Diagnostic *diagnostic) {
    const Plan *plan = campaign->plan;
    GeneratorOptions options = options_under(plan, drawn);
    Generated generated;
    if (!generate_or_derive(arena, &options, plan->seed, index, &generated, diagnostic) &&
        !generate_or_derive(arena, &plan->generator, plan->seed, index, &generated, diagnostic))
        return false;
    *candidate = candidate_of(&generated, drawn, index);
    return true;
}

static bool draw_case(KeptCases *kept_cases, Arena *arena, Random *random,
                      const SettingKeys *settings, Parent *parent, Case *subject) {
    return kept_cases_draw(kept_cases, arena, random, settings, parent) &&
           case_decode(arena, parent->text, strlen(parent->text), subject, &(Diagnostic){0});
}

bool candidate_mutate(const Campaign *campaign, Arena *arena, const DrawnSettings *drawn,
                      Random *random, int target, Candidate *candidate) {
    const Plan *plan = campaign->plan;
    KeptCases *kept_cases = campaign->kept_cases[target];
    GeneratorOptions options = options_under(plan, drawn);
    SettingKeys settings =
        setting_keys_of(&plan->targets.items[target], &(Settings){drawn->count, drawn->items});
    Parent parent;
    Case subject, donor;
    if (!draw_case(kept_cases, arena, random, &settings, &parent, &subject))
        return false;
    for (int tries = 0; tries < MUTATION_TRIES; tries++) {
        Mutation mutation = mutation_draw(random);
        bool has_donor = mutation == MUTATION_SPLICE &&
                         draw_case(kept_cases, arena, random, &settings, &(Parent){0}, &donor);
        Lineage lineage = {&subject, has_donor ? &donor : NULL, &options};
        Generated mutant;
        if (!mutate_case(arena, random, &lineage, mutation, &mutant))
            continue;
        *candidate = candidate_of(&mutant, drawn, campaign->shared->next_case);
        candidate->parent_target = target;
        candidate->parent = parent.id;
        return true;
    }
    return false;
}

const Features *candidate_features(Arena *arena, Candidate *candidate) {
    if (!candidate->features.items)
        candidate->features = steering_features(arena, &candidate->checked.subject);
    return &candidate->features;
}
