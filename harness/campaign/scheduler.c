#include "harness/campaign/scheduler.h"

#include <math.h>

#include "generators/generate.h"
#include "generators/random.h"
#include "harness/support/process.h"

// For each slow compile. They cost about 10 ms together.
enum { CANDIDATES = 32 };
// This share of the cases ignores what has been learnt, or a wrong guess would stand for ever, and
// nothing would be found behind a known bug.
enum { EXPLORING_PERCENT = 5 };

bool scheduler_reserve(const Campaign *campaign) {
    SharedState *shared = campaign->shared;
    // However short the time, a campaign that has tested nothing must not report success.
    bool out_of_time = process_clock() >= campaign->deadline && shared->reserved > 0;
    return !shared->stopping && !process_interrupted() && !out_of_time &&
           atomic_fetch_add(&shared->reserved, 1) < campaign->quota;
}

static bool generate(const Campaign *campaign, Arena *arena, uint64_t index,
                     ScheduledCase *scheduled, Diagnostic *diagnostic) {
    const Plan *plan = campaign->plan;
    Generated generated;
    if (!generate_case(arena, &plan->generator, plan->seed, index, &generated, diagnostic))
        return false;
    *scheduled = (ScheduledCase){index, {generated.subject, generated.expectation}};
    return true;
}

static uint64_t take_index(const Campaign *campaign, WorkerStats *stats) {
    uint64_t index = atomic_fetch_add(&campaign->shared->next_case, campaign->plan->shard_count);
    if (index < stats->unfinished)
        stats->unfinished = index;
    return index;
}

static const Features *features_of(Arena *arena, ScheduledCase *scheduled) {
    if (!scheduled->features.entries)
        scheduled->features = steering_features(arena, &scheduled->checked.subject);
    return &scheduled->features;
}

static Random dice_for(const Campaign *campaign, uint64_t index) {
    return random_seeded(~campaign->plan->seed, index);
}

static double worth_of(const Campaign *campaign, const Features *features, bool exploring) {
    double worth = 0;
    for (int target = 0; target < campaign->plan->targets.count; target++) {
        FeatureStats *feature_stats = &campaign->feature_stats[target];
        steering_note_offered(feature_stats, features);
        if (campaign->plan->targets.items[target].backend->slow)
            worth += steering_novelty(feature_stats, features) *
                     (exploring ? 1 : steering_survival(feature_stats, features));
    }
    return worth;
}

// By lot, weighted steeply. Always taking the best would never return to a feature that had once
// failed by chance, nor try a common one twice.
static bool choose_by_worth(const Campaign *campaign, WorkerStats *stats, uint64_t *chosen,
                            Diagnostic *diagnostic) {
    Arena scratch = {0};
    double total = 0;
    bool generated = true, exploring = false;
    for (int i = 0; generated && i < CANDIDATES; i++, arena_reset(&scratch)) {
        ScheduledCase candidate;
        uint64_t index = take_index(campaign, stats);
        Random dice = dice_for(campaign, index);
        exploring = i == 0 ? random_percent(&dice, EXPLORING_PERCENT) : exploring;
        generated = generate(campaign, &scratch, index, &candidate, diagnostic);
        double worth =
            generated ? worth_of(campaign, features_of(&scratch, &candidate), exploring) : 0;
        total += worth * worth;
        if (ldexp((double)random_next(&dice), -64) * total <= worth * worth)
            *chosen = index;
    }
    arena_free(&scratch);
    return generated;
}

// On fast targets a case is held back only if it is likely to be wasted on all of them.
static bool is_held_back(const Campaign *campaign, Arena *arena, ScheduledCase *scheduled) {
    double risk = 1 - EXPLORING_PERCENT / 100.0;
    for (int target = 0; target < campaign->plan->targets.count; target++) {
        const FeatureStats *feature_stats = &campaign->feature_stats[target];
        if (!feature_stats->troubled)
            return false;
        risk = fmin(risk, steering_worst_risk(feature_stats, features_of(arena, scheduled)));
    }
    Random dice = dice_for(campaign, scheduled->index);
    return risk > 0.5 && random_percent(&dice, (int)(100 * risk));
}

bool scheduler_next(const Campaign *campaign, WorkerStats *stats, Arena *arena,
                    ScheduledCase *scheduled, Diagnostic *diagnostic) {
    const Plan *plan = campaign->plan;
    if (plan->steers && targets_are_slow(&plan->targets)) {
        uint64_t chosen = 0;
        if (!choose_by_worth(campaign, stats, &chosen, diagnostic) ||
            !generate(campaign, arena, chosen, scheduled, diagnostic))
            return false;
        for (int target = 0; target < plan->targets.count; target++)
            steering_note_sent(&campaign->feature_stats[target], features_of(arena, scheduled));
        return true;
    }
    do {
        if (!generate(campaign, arena, take_index(campaign, stats), scheduled, diagnostic))
            return false;
    } while (plan->steers && is_held_back(campaign, arena, scheduled));
    return true;
}

void scheduler_note(const Campaign *campaign, int target, Arena *arena, ScheduledCase *scheduled,
                    Verdict verdict) {
    FeatureStats *feature_stats = &campaign->feature_stats[target];
    if (!campaign->plan->steers)
        return;
    if (verdict == VERDICT_UNSUPPORTED || verdict_is_divergence(verdict))
        steering_note_wasted(feature_stats, features_of(arena, scheduled));
    // Surveying a case costs as much as generating it, so a flawless target is spared that.
    else if (verdict == VERDICT_PASS && (feature_stats->troubled || scheduled->features.entries))
        steering_note_passed(feature_stats, features_of(arena, scheduled));
}
