#include "harness/campaign/steering.h"

#include <math.h>

#include "oracles/survey.h"

// A feature starts as if it had been sent this often, with the target's average risk.
static const double PRIOR_CASES = 0.5, LEAST_PRIOR_RISK = 0.002;
// A case that is under way, or that failed for another feature, has not quite tried this one.
static const double WEIGHT_OF_SENT = 0.2;
// A case costs its operators, to compile and to reduce, and about this many more.
enum { FIXED_COST = 4 };
enum { ANY = -1 };
// Together these choose a compiler's path: an empty static slice is not an empty dynamic one.
static int path_of(const Use *use) {
    unsigned edges = use->edges & (1 << EDGE_EMPTY | 1 << EDGE_DYNAMIC | 1 << EDGE_MASK);
    return (int)edges | (1 | use->takes_scalar << 1 | use->empties << 2) << EDGE_COUNT;
}

static void add_to(_Atomic float *tally, double amount) {
    *tally = *tally + (float)amount;
}

static void add_feature(Arena *arena, Features *features, int op, int dtype, int edges) {
    const int parts[] = {op, dtype, edges};
    uint32_t entry = (uint32_t)(text_hash(parts, sizeof parts) >> 20) % FEATURE_STATS_SIZE;
    for (int i = 0; i < features->count; i++)
        if (features->entries[i] == entry)
            return;
    ARENA_PUSH(arena, features->entries, features->count, entry);
}

Features steering_features(Arena *arena, const Case *subject) {
    Survey survey = survey_case(arena, subject);
    Features features = {.operators = survey.use_count};
    for (int i = 0; i < subject->program.input_count; i++)
        add_feature(arena, &features, ANY, (int)subject->program.inputs[i].dtype, ANY);
    for (const Use *use = survey.uses; use < survey.uses + survey.use_count; use++) {
        int op = (int)use->op, dtype = (int)use->dtype;
        add_feature(arena, &features, op, ANY, ANY);
        add_feature(arena, &features, ANY, dtype, ANY);
        add_feature(arena, &features, op, dtype, ANY);
        add_feature(arena, &features, op, ANY, (int)use->edges);
        add_feature(arena, &features, op, ANY, path_of(use));
        add_feature(arena, &features, op, DTYPE_COUNT + use->rank, path_of(use));
        for (unsigned edge = 1; edge < 1U << EDGE_COUNT; edge <<= 1)
            if (use->edges & edge)
                add_feature(arena, &features, op, ANY, -(int)edge - 1);
    }
    return features;
}

static double risk_of(const FeatureStats *feature_stats, uint32_t entry) {
    double blame = feature_stats->entries[entry].blame;
    double usual =
        LEAST_PRIOR_RISK + 2 * feature_stats->wasted / (100 + (double)feature_stats->features);
    return (blame + fmin(usual, 0.5) * PRIOR_CASES) /
           (blame + feature_stats->entries[entry].passed + PRIOR_CASES);
}

double steering_novelty(const FeatureStats *feature_stats, const Features *features) {
    double novelty = 0;
    for (int i = 0; i < features->count; i++) {
        uint32_t entry = features->entries[i];
        novelty += (1 + (double)feature_stats->entries[entry].offered) /
                   (1 + feature_stats->entries[entry].passed + feature_stats->entries[entry].blame +
                    WEIGHT_OF_SENT * feature_stats->entries[entry].sent);
    }
    return novelty / (FIXED_COST + features->operators);
}

double steering_survival(const FeatureStats *feature_stats, const Features *features) {
    double survival = 1;
    for (int i = 0; i < features->count; i++)
        survival *= 1 - risk_of(feature_stats, features->entries[i]);
    return survival;
}

double steering_worst_risk(const FeatureStats *feature_stats, const Features *features) {
    double worst = 0;
    for (int i = 0; i < features->count; i++)
        worst = fmax(worst, risk_of(feature_stats, features->entries[i]));
    return worst;
}

void steering_note_offered(FeatureStats *feature_stats, const Features *features) {
    for (int i = 0; i < features->count; i++)
        add_to(&feature_stats->entries[features->entries[i]].offered, 1);
}

void steering_note_sent(FeatureStats *feature_stats, const Features *features) {
    for (int i = 0; i < features->count; i++)
        add_to(&feature_stats->entries[features->entries[i]].sent, 1);
}

void steering_note_passed(FeatureStats *feature_stats, const Features *features) {
    add_to(&feature_stats->features, features->count);
    for (int i = 0; i < features->count; i++)
        add_to(&feature_stats->entries[features->entries[i]].passed, 1);
}

// The blame is shared by how suspect each feature is already, so one that has often passed gets
// next to none, and one that never has soon gets it all.
void steering_note_wasted(FeatureStats *feature_stats, const Features *features) {
    double total = 0;
    for (int i = 0; i < features->count; i++)
        total += risk_of(feature_stats, features->entries[i]);
    for (int i = 0; i < features->count; i++) {
        uint32_t entry = features->entries[i];
        add_to(&feature_stats->entries[entry].blame, risk_of(feature_stats, entry) / total);
    }
    add_to(&feature_stats->wasted, 1);
    add_to(&feature_stats->features, features->count);
    feature_stats->troubled = true;
}
