#include "harness/supply.h"

#include <math.h>

#include "generators/generate.h"
#include "generators/random.h"
#include "harness/process.h"

// For each slow compile. They cost about 10 ms together.
enum { CANDIDATES = 32 };
// This share of the cases ignores what has been learnt, or a wrong guess would stand for ever, and
// nothing would be found behind a known bug.
enum { EXPLORING_PERCENT = 5 };

bool supply_reserve(const Campaign *campaign) {
    Board *board = campaign->board;
    // However short the time, a campaign that has tested nothing must not report success.
    bool out_of_time = process_clock() >= campaign->deadline && board->reserved > 0;
    return !board->stopping && !process_interrupted() && !out_of_time &&
           atomic_fetch_add(&board->reserved, 1) < campaign->quota;
}

static bool generate(const Campaign *campaign, Arena *arena, uint64_t index, Supplied *supplied,
                     Diagnostic *diagnostic) {
    const Plan *plan = campaign->plan;
    Generated generated;
    if (!generate_case(arena, &plan->generator, plan->seed, index, &generated, diagnostic))
        return false;
    *supplied = (Supplied){index, {generated.subject, generated.expectation}};
    return true;
}

static uint64_t take_index(const Campaign *campaign, Desk *desk) {
    uint64_t index = atomic_fetch_add(&campaign->board->next_case, campaign->plan->shard_count);
    if (index < desk->unfinished)
        desk->unfinished = index;
    return index;
}

static const Features *features_of(Arena *arena, Supplied *supplied) {
    if (!supplied->features.entries)
        supplied->features = steering_features(arena, &supplied->trial.subject);
    return &supplied->features;
}

static Random dice_for(const Campaign *campaign, uint64_t index) {
    return random_seeded(~campaign->plan->seed, index);
}

static double worth_of(const Campaign *campaign, const Features *features, bool exploring) {
    double worth = 0;
    for (int target = 0; target < campaign->plan->targets.count; target++) {
        Ledger *ledger = &campaign->ledgers[target];
        steering_note_offered(ledger, features);
        if (campaign->plan->targets.items[target].backend->slow)
            worth += steering_novelty(ledger, features) *
                     (exploring ? 1 : steering_survival(ledger, features));
    }
    return worth;
}

// By lot, weighted steeply. Always taking the best would never return to a feature that had once
// failed by chance, nor try a common one twice.
static bool choose_by_worth(const Campaign *campaign, Desk *desk, uint64_t *chosen,
                            Diagnostic *diagnostic) {
    Arena scratch = {0};
    double total = 0;
    bool generated = true, exploring = false;
    for (int i = 0; generated && i < CANDIDATES; i++, arena_reset(&scratch)) {
        Supplied candidate;
        uint64_t index = take_index(campaign, desk);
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
static bool is_held_back(const Campaign *campaign, Arena *arena, Supplied *supplied) {
    double risk = 1 - EXPLORING_PERCENT / 100.0;
    for (int target = 0; target < campaign->plan->targets.count; target++) {
        const Ledger *ledger = &campaign->ledgers[target];
        if (!ledger->troubled)
            return false;
        risk = fmin(risk, steering_worst_risk(ledger, features_of(arena, supplied)));
    }
    Random dice = dice_for(campaign, supplied->index);
    return risk > 0.5 && random_percent(&dice, (int)(100 * risk));
}

bool supply_case(const Campaign *campaign, Desk *desk, Arena *arena, Supplied *supplied,
                 Diagnostic *diagnostic) {
    const Plan *plan = campaign->plan;
    if (plan->steers && targets_are_slow(&plan->targets)) {
        uint64_t chosen = 0;
        if (!choose_by_worth(campaign, desk, &chosen, diagnostic) ||
            !generate(campaign, arena, chosen, supplied, diagnostic))
            return false;
        for (int target = 0; target < plan->targets.count; target++)
            steering_note_sent(&campaign->ledgers[target], features_of(arena, supplied));
        return true;
    }
    do {
        if (!generate(campaign, arena, take_index(campaign, desk), supplied, diagnostic))
            return false;
    } while (plan->steers && is_held_back(campaign, arena, supplied));
    return true;
}

void supply_note(const Campaign *campaign, int target, Arena *arena, Supplied *supplied,
                 Verdict verdict) {
    Ledger *ledger = &campaign->ledgers[target];
    if (!campaign->plan->steers)
        return;
    if (verdict == VERDICT_UNSUPPORTED || verdict_is_divergence(verdict))
        steering_note_wasted(ledger, features_of(arena, supplied));
    // Surveying a case costs as much as generating it, so a flawless target is spared that.
    else if (verdict == VERDICT_PASS && (ledger->troubled || supplied->features.entries))
        steering_note_passed(ledger, features_of(arena, supplied));
}
