#include "harness/campaign/scheduler.h"

#include <math.h>

#include "harness/support/process.h"

// For each slow compile. A fast backend would lose more time to a choice than it gained.
static const int FRESH_CANDIDATES = 12, MUTANT_CANDIDATES = 4;
// A large case takes about this many times as long to make.
enum { COST_OF_LARGE = 4 };
// Mutants get half of their share after so many cases. At first fresh cases wake more that is new,
// and it cannot be told yet which rewrites are rare.
static const double MUTANT_SHARE = 0.4, CASES_TO_HALF_SHARE = 200;
// A candidate that is sure to wake a rare rewrite is worth this much more.
static const double WEIGHT_OF_RARITY = 2;
// This share of the cases ignores what has been learnt, or a wrong guess would stand for ever, and
// nothing would be found behind a known bug.
enum { EXPLORING_PERCENT = 5 };
// Of the rounds that begin with a mutant.
enum { PARENTS_SETTINGS_PERCENT = 85 };
enum { FRESH = -1 };

bool scheduler_reserve(const Campaign *campaign) {
    SharedState *shared = campaign->shared;
    // However short the time, a campaign that has tested nothing must not report success.
    bool out_of_time = process_clock() >= campaign->deadline && shared->reserved > 0;
    return !shared->stopping && !process_interrupted() && !out_of_time &&
           atomic_fetch_add(&shared->reserved, 1) < campaign->quota;
}

static uint64_t take_index(const Scheduler *scheduler) {
    const Campaign *campaign = scheduler->campaign;
    uint64_t index = atomic_fetch_add(&campaign->shared->next_case, campaign->plan->shard_count);
    if (index < scheduler->stats->unfinished)
        scheduler->stats->unfinished = index;
    return index;
}

// Other ones for each case, shard and run of a seed.
static Random take_dice(const Campaign *campaign) {
    Random of_run = random_seeded(~campaign->plan->seed, campaign->first_case);
    return random_seeded(random_next(&of_run), atomic_fetch_add(&campaign->shared->steered, 1));
}

// Adds those of each target but `skipped`.
static void draw_settings(const Scheduler *scheduler, uint64_t number, int skipped,
                          DrawnSettings *drawn) {
    const Plan *plan = scheduler->campaign->plan;
    for (int target = 0; plan->varies_settings && target < plan->targets.count; target++)
        if (target != skipped)
            drawn_settings_draw(scheduler->arena, drawn, &plan->targets.items[target],
                                &scheduler->sandboxes[target]->space, plan->seed, number);
}

// Without steering a case depends on its number alone, whatever the shards and the rounds. So the
// settings go by blocks of this many numbers.
static uint64_t block_size(const Scheduler *scheduler) {
    int size = 1;
    for (int target = 0; target < scheduler->campaign->plan->targets.count; target++) {
        const Sandbox *sandbox = scheduler->sandboxes[target];
        if (sandbox->space.choice_count > 0 && sandbox->pack_size > size)
            size = sandbox->pack_size;
    }
    return (uint64_t)size;
}

int scheduler_round_size(const Scheduler *scheduler, int wanted) {
    const Plan *plan = scheduler->campaign->plan;
    uint64_t block = block_size(scheduler);
    if (plan->steers || !plan->varies_settings || plan->shard_count > 1 || block == 1)
        return wanted;
    uint64_t left = block - scheduler->campaign->shared->next_case % block;
    return left < (uint64_t)wanted ? (int)left : wanted;
}

static bool next_in_order(const Scheduler *scheduler, Candidate *scheduled,
                          Diagnostic *diagnostic) {
    uint64_t index = take_index(scheduler);
    const Generated *parent = scheduler->campaign->plan->generator.parent;
    DrawnSettings drawn = {0};
    for (int i = 0; parent && i < parent->subject.settings.count; i++)
        ARENA_PUSH(scheduler->arena, drawn.items, drawn.count, parent->subject.settings.items[i]);
    draw_settings(scheduler, index / block_size(scheduler), -1, &drawn);
    return candidate_generate(scheduler->campaign, scheduler->arena, &drawn, index, scheduled,
                              diagnostic);
}

static bool gives_feedback(const Campaign *campaign, int target) {
    return campaign->plan->uses_feedback &&
           shared_names_count(&campaign->reach_stats[target].names) > 0;
}

static int count_giving_feedback(const Campaign *campaign) {
    int count = 0;
    for (int target = 0; target < campaign->plan->targets.count; target++)
        count += gives_feedback(campaign, target);
    return count;
}

// FRESH, or the target one of whose kept cases is to be mutated.
static int draw_source(const Campaign *campaign, Random *dice) {
    int count = count_giving_feedback(campaign);
    if (count == 0)
        return FRESH;
    int target = 0;
    for (int left = random_below(dice, count); !gives_feedback(campaign, target) || left-- > 0;)
        target++;
    const ReachStats *reach_stats = &campaign->reach_stats[target];
    double cases = (double)(reach_stats->earlier_cases + reach_stats->cases);
    return random_fraction(dice) < MUTANT_SHARE * cases / (cases + CASES_TO_HALF_SHARE) ? target
                                                                                        : FRESH;
}

// The cases of a round share their settings, since a pack is one module.
static void draw_round_settings(Scheduler *scheduler, Random *dice, int source) {
    const Campaign *campaign = scheduler->campaign;
    Parent parent;
    bool copies =
        campaign->plan->varies_settings && source != FRESH &&
        random_percent(dice, PARENTS_SETTINGS_PERCENT) &&
        kept_cases_draw(campaign->kept_cases[source], scheduler->arena, dice, NULL, &parent);
    if (copies)
        drawn_settings_copy(scheduler->arena, &scheduler->settings,
                            &campaign->plan->targets.items[source],
                            &scheduler->sandboxes[source]->space, &parent.settings);
    draw_settings(scheduler, random_next(dice), copies ? source : -1, &scheduler->settings);
    scheduler->has_settings = true;
}

// A mutant takes no number, so that the fresh cases still go through the motifs in turn.
static bool make_candidate(const Scheduler *scheduler, Arena *arena, Random *dice, int source,
                           Candidate *candidate, Diagnostic *diagnostic) {
    const Campaign *campaign = scheduler->campaign;
    const DrawnSettings *drawn = &scheduler->settings;
    return (source != FRESH && candidate_mutate(campaign, arena, drawn, dice, source, candidate)) ||
           candidate_generate(campaign, arena, drawn, take_index(scheduler), candidate, diagnostic);
}

static double worth_on(const Campaign *campaign, int target, const Features *features,
                       bool exploring) {
    const FeatureStats *feature_stats = &campaign->feature_stats[target];
    double worth =
        steering_novelty(feature_stats, features) / steering_cost(feature_stats, features);
    if (gives_feedback(campaign, target))
        worth *= 1 + WEIGHT_OF_RARITY * steering_expected_rarity(feature_stats, features);
    return exploring ? worth : worth * steering_survival(feature_stats, features);
}

// Mutants are not noted as offered, or what feedback favours would pass for common.
static double weigh(const Campaign *campaign, Arena *arena, Candidate *candidate, bool exploring) {
    const Targets *targets = &campaign->plan->targets;
    const Features *features = candidate_features(arena, candidate);
    double worth = 0;
    for (int target = 0; target < targets->count; target++) {
        if (candidate->parent_target < 0)
            steering_note_offered(&campaign->feature_stats[target], features);
        if (targets->items[target].backend->slow)
            worth += worth_on(campaign, target, features, exploring);
    }
    return worth;
}

// By lot, weighted steeply. Always taking the best would never return to a feature that had once
// failed by chance, nor try a common one twice.
static bool choose_by_worth(Scheduler *scheduler, Random *dice, int source, Candidate *chosen,
                            Diagnostic *diagnostic) {
    const Campaign *campaign = scheduler->campaign;
    Arena *arenas = ARENA_ARRAY(scheduler->arena, Arena, 2);
    int count = source != FRESH
                    ? MUTANT_CANDIDATES
                    : FRESH_CANDIDATES / (scheduler->settings.large ? COST_OF_LARGE : 1);
    int spare = 0; // the other holds the choice so far
    double total = 0;
    bool made = true, exploring = random_percent(dice, EXPLORING_PERCENT);
    for (int i = 0; i < count; i++) {
        Candidate candidate;
        arena_reset(&arenas[spare]);
        made = make_candidate(scheduler, &arenas[spare], dice, source, &candidate, diagnostic);
        if (!made)
            break;
        double worth = weigh(campaign, &arenas[spare], &candidate, exploring);
        total += worth * worth;
        if (random_fraction(dice) * total <= worth * worth) {
            *chosen = candidate;
            spare = !spare;
        }
    }
    arena_free(&arenas[spare]);
    ARENA_PUSH(scheduler->arena, scheduler->arenas, scheduler->arena_count, &arenas[!spare]);
    for (int target = 0; made && target < campaign->plan->targets.count; target++)
        steering_note_sent(&campaign->feature_stats[target], &chosen->features);
    return made;
}

// On fast targets a case is held back only if it is likely to be wasted on all of them.
static bool is_held_back(const Campaign *campaign, Arena *arena, Random *dice,
                         Candidate *candidate) {
    double risk = 1 - EXPLORING_PERCENT / 100.0;
    for (int target = 0; target < campaign->plan->targets.count; target++) {
        const FeatureStats *feature_stats = &campaign->feature_stats[target];
        if (feature_stats->wasted == 0)
            return false;
        risk = fmin(risk, steering_worst_risk(feature_stats, candidate_features(arena, candidate)));
    }
    return risk > 0.5 && random_percent(dice, (int)(100 * risk));
}

bool scheduler_next(Scheduler *scheduler, Candidate *scheduled, Diagnostic *diagnostic) {
    const Campaign *campaign = scheduler->campaign;
    if (!campaign->plan->steers)
        return next_in_order(scheduler, scheduled, diagnostic);
    Random dice = take_dice(campaign);
    int source = draw_source(campaign, &dice);
    if (!scheduler->has_settings)
        draw_round_settings(scheduler, &dice, source);
    if (targets_are_slow(&campaign->plan->targets))
        return choose_by_worth(scheduler, &dice, source, scheduled, diagnostic);
    do {
        if (!make_candidate(scheduler, scheduler->arena, &dice, source, scheduled, diagnostic))
            return false;
    } while (is_held_back(campaign, scheduler->arena, &dice, scheduled));
    return true;
}

void scheduler_free(Scheduler *scheduler) {
    for (int i = 0; i < scheduler->arena_count; i++)
        arena_free(scheduler->arenas[i]);
}

// Returns how rare its rewrites are, from 0 to 1.
static double keep_if_new(const Campaign *campaign, int target, Arena *arena, const Case *subject,
                          const Effort *effort) {
    ReachStats *reach_stats = &campaign->reach_stats[target];
    Fired fired = reach_stats_fired(reach_stats, &effort->rewrites);
    kept_cases_offer(campaign->kept_cases[target], arena, subject, &fired);
    double rarity = 0;
    for (int i = 0; i < fired.count; i++)
        rarity += reach_stats_rarity(reach_stats, fired.numbers[i]);
    return fmin(rarity, 1);
}

static void note_pass(const Campaign *campaign, int target, Arena *arena, Candidate *scheduled,
                      const Effort *effort) {
    FeatureStats *feature_stats = &campaign->feature_stats[target];
    double rarity = gives_feedback(campaign, target)
                        ? keep_if_new(campaign, target, arena, &scheduled->checked.subject, effort)
                        : 0;
    // Surveying a case costs as much as generating it, so a flawless target is spared that.
    if (feature_stats->wasted == 0 && !scheduled->features.items)
        return;
    const Features *features = candidate_features(arena, scheduled);
    steering_note_passed(feature_stats, features);
    if (campaign->plan->targets.items[target].backend->slow)
        steering_note_effort(feature_stats, features, rarity, effort->compiles);
}

void scheduler_note(const Campaign *campaign, int target, Arena *arena, Candidate *scheduled,
                    const Execution *execution) {
    const Outcome *outcome = &execution->outcome;
    if (campaign->plan->targets.items[target].backend->search_space)
        reach_stats_count(&campaign->reach_stats[target], &execution->effort);
    if (!campaign->plan->steers)
        return;
    bool is_wasted =
        outcome->verdict == VERDICT_UNSUPPORTED || verdict_is_divergence(outcome->verdict);
    if (scheduled->parent_target == target)
        kept_cases_note_mutant(campaign->kept_cases[target], scheduled->parent,
                               verdict_is_divergence(outcome->verdict));
    if (is_wasted)
        steering_note_failed(&campaign->feature_stats[target], candidate_features(arena, scheduled),
                             outcome);
    else if (outcome->verdict == VERDICT_PASS)
        note_pass(campaign, target, arena, scheduled, &execution->effort);
}
