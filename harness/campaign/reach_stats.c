#include "harness/campaign/reach_stats.h"

#include <string.h>

#include "corpus/case/text.h"

// These kinds stand for one operator each, which steering tries anyway. A rewrite of any other
// kind has a condition, which may be too loose.
static const char *const OPERATOR_KINDS[] = {"lowering ", "operator ", "decomposition ",
                                             "fallback ", "node ",     "primitive "};
static const float WEIGHT_OF_OPERATOR = 0.05F;

static float weight_of(const char *name) {
    for (int i = 0; i < COUNT_OF(OPERATOR_KINDS); i++)
        if (strncmp(name, OPERATOR_KINDS[i], strlen(OPERATOR_KINDS[i])) == 0)
            return WEIGHT_OF_OPERATOR;
    return 1;
}

static int add_name(SharedNames *names, const char *name) {
    return shared_names_add(names, name, text_hash(name, strlen(name)));
}

static int number_of(ReachStats *reach_stats, const char *name) {
    int number = add_name(&reach_stats->names, name);
    if (number != NO_NAME && reach_stats->rewrites[number].weight == 0)
        reach_stats->rewrites[number].weight = weight_of(name);
    return number;
}

void reach_stats_restore(ReachStats *reach_stats, const Reach *earlier) {
    reach_stats->earlier_cases = earlier->cases;
    for (int i = 0; i < earlier->count; i++) {
        int number = number_of(reach_stats, earlier->rewrites[i].name);
        if (number != NO_NAME)
            reach_stats->rewrites[number].earlier_cases = earlier->rewrites[i].cases;
    }
}

void reach_stats_list(ReachStats *reach_stats, const SearchSpace *space) {
    for (int i = 0; i < space->rewrite_count; i++) {
        int number = number_of(reach_stats, space->rewrites[i].name);
        if (number != NO_NAME)
            reach_stats->rewrites[number].reason =
                1 + add_name(&reach_stats->reasons, space->rewrites[i].out_of_scope);
    }
}

void reach_stats_count(ReachStats *reach_stats, const Effort *effort) {
    reach_stats->cases++;
    reach_stats->compiled += effort->compiles > 0;
    reach_stats->compiles += effort->compiles;
    for (int i = 0; i < effort->rewrites.count; i++) {
        int number = number_of(reach_stats, effort->rewrites.lines[i]);
        if (number != NO_NAME)
            reach_stats->rewrites[number].cases++;
    }
}

double reach_stats_weight(const ReachStats *reach_stats, int number) {
    return reach_stats->rewrites[number].weight;
}

double reach_stats_rarity(const ReachStats *reach_stats, int number) {
    int64_t cases =
        reach_stats->rewrites[number].cases + reach_stats->rewrites[number].earlier_cases;
    return reach_stats_weight(reach_stats, number) / (double)(cases > 0 ? cases : 1);
}

static void insert_by_rarity(const ReachStats *reach_stats, Fired *fired, int number) {
    double rarity = reach_stats_rarity(reach_stats, number);
    int at = fired->count;
    for (; at > 0 && reach_stats_rarity(reach_stats, fired->numbers[at - 1]) < rarity; at--)
        if (at < MOST_FIRED)
            fired->numbers[at] = fired->numbers[at - 1];
    if (at < MOST_FIRED)
        fired->numbers[at] = (uint16_t)number;
    fired->count += fired->count < MOST_FIRED;
}

Fired reach_stats_fired(ReachStats *reach_stats, const Lines *names) {
    Fired fired = {0};
    for (int i = 0; i < names->count; i++) {
        int number = number_of(reach_stats, names->lines[i]);
        if (number != NO_NAME && number < MOST_FOLLOWED)
            insert_by_rarity(reach_stats, &fired, number);
    }
    return fired;
}

bool reach_stats_add_pairs(ReachStats *reach_stats, const Fired *fired) {
    bool has_new = false;
    for (int i = 0; i < fired->count; i++) {
        for (int other = 0; other < fired->count; other++) {
            int low = fired->numbers[i], high = fired->numbers[other];
            _Atomic uint64_t *word = &reach_stats->pairs[low][high / 64];
            uint64_t bit = (uint64_t)1 << high % 64;
            if (low >= high || *word & bit)
                continue;
            *word |= bit;
            has_new = true;
        }
    }
    return has_new;
}

Reach reach_stats_record(Arena *arena, const ReachStats *reach_stats, const char *backend) {
    Reach reach = {backend,
                   {arena},
                   .cases = reach_stats->cases,
                   reach_stats->compiled,
                   reach_stats->compiles};
    for (int number = 0; number < shared_names_count(&reach_stats->names); number++) {
        const char *name = shared_names_text(&reach_stats->names, number);
        int reason = reach_stats->rewrites[number].reason;
        int64_t cases = reach_stats->rewrites[number].cases;
        if (!*name || (!reason && !cases))
            continue;
        Reached *rewrite = reach_entry(&reach, name);
        rewrite->cases = cases;
        rewrite->out_of_scope =
            reason ? shared_names_text(&reach_stats->reasons, reason - 1) : NULL;
    }
    return reach;
}
