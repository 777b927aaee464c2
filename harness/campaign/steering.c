#include "harness/campaign/steering.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "corpus/case/text.h"

// A feature starts as if it had been sent this often, with the target's average risk.
static const double PRIOR_CASES = 0.5, LEAST_PRIOR_RISK = 0.002;
// Contexts are many, and seldom the cause.
static const double PRIOR_OF_CONTEXT = 0.25;
// How much more suspect an operator is if the message names it.
static const double SUSPICION_OF_NAMED = 10;
// A case that is under way, or that failed for another feature, has not quite tried this one.
static const double WEIGHT_OF_SENT = 0.2;
// A case costs its operators, to compile and to reduce, and about this many more.
enum { FIXED_COST = 4 };
// Each named size adds the time of a whole static compile. Up to this many of those are not held
// against a case, or few would be dynamic at all.
static const double FREE_COST = 3;
// A longer case takes longer to compile, and far longer to reduce.
static const double FREE_OPERATORS = 6;
// The averages of a feature are over about this many of its last cases.
enum { RECENT_FOR_RARITY = 8, RECENT_FOR_COMPILES = 32 };
// So that a bug that was fixed unseen is soon tried again, an earlier run leaves no more blame.
static const double MOST_RESTORED_BLAME = 8;
// What is left of a feature's past once the compiler has changed.
static const double BLAME_AFTER_CHANGE = 0.05, PASSES_AFTER_CHANGE = 2;

typedef const _Atomic float *Figures;

static Figures figures_of(const FeatureStats *feature_stats, const Feature *feature) {
    static const _Atomic float NONE[FIGURE_COUNT];
    int number = shared_names_find(&feature_stats->names, feature->hash);
    return number == NO_NAME ? NONE : feature_stats->figures[number];
}

static void add_to(_Atomic float *tally, double amount) {
    atomic_store_explicit(tally, *tally + (float)amount, memory_order_relaxed);
}

static void add_to_figure(FeatureStats *feature_stats, const Feature *feature, Figure figure,
                          double amount) {
    int number = shared_names_add(&feature_stats->names, feature->name, feature->hash);
    if (number != NO_NAME)
        add_to(&feature_stats->figures[number][figure], amount);
}

static void count_all(FeatureStats *feature_stats, const Features *features, Figure figure) {
    for (int i = 0; i < features->count; i++)
        add_to_figure(feature_stats, &features->items[i], figure, 1);
}

static double risk_of(const FeatureStats *feature_stats, const Feature *feature) {
    Figures figures = figures_of(feature_stats, feature);
    double blame = figures[FIGURE_BLAME];
    double usual =
        LEAST_PRIOR_RISK + 2 * feature_stats->wasted / (100 + (double)feature_stats->features);
    double prior = fmin(usual, 0.5) * (feature->kind == FEATURE_CONTEXT ? PRIOR_OF_CONTEXT : 1);
    return (blame + prior * PRIOR_CASES) / (blame + figures[FIGURE_PASSED] + PRIOR_CASES);
}

double steering_novelty(const FeatureStats *feature_stats, const Features *features) {
    double novelty = 0;
    for (int i = 0; i < features->count; i++) {
        Figures figures = figures_of(feature_stats, &features->items[i]);
        novelty += sqrt(1 + (double)figures[FIGURE_OFFERED]) /
                   (1 + figures[FIGURE_PASSED] + figures[FIGURE_BLAME] +
                    WEIGHT_OF_SENT * figures[FIGURE_SENT]);
    }
    return novelty / (FIXED_COST + features->operators);
}

double steering_cost(const FeatureStats *feature_stats, const Features *features) {
    double compiles = figures_of(feature_stats, features->items)[FIGURE_COMPILES];
    double cost = (compiles > 0 ? compiles : features->size_patterns) * (1 + features->named_sizes);
    return fmax(1, cost / FREE_COST) * fmax(1, features->operators / FREE_OPERATORS);
}

double steering_survival(const FeatureStats *feature_stats, const Features *features) {
    double survival = 1;
    for (int i = 0; i < features->count; i++)
        survival *= 1 - risk_of(feature_stats, &features->items[i]);
    return survival;
}

double steering_worst_risk(const FeatureStats *feature_stats, const Features *features) {
    double worst = 0;
    for (int i = 0; i < features->count; i++)
        worst = fmax(worst, risk_of(feature_stats, &features->items[i]));
    return worst;
}

double steering_expected_rarity(const FeatureStats *feature_stats, const Features *features) {
    double best = 0;
    for (int i = 0; i < features->count; i++)
        best = fmax(best, figures_of(feature_stats, &features->items[i])[FIGURE_RARITY]);
    return fmin(best, 1);
}

void steering_note_offered(FeatureStats *feature_stats, const Features *features) {
    count_all(feature_stats, features, FIGURE_OFFERED);
}

void steering_note_sent(FeatureStats *feature_stats, const Features *features) {
    count_all(feature_stats, features, FIGURE_SENT);
}

void steering_note_passed(FeatureStats *feature_stats, const Features *features) {
    add_to(&feature_stats->features, features->count);
    count_all(feature_stats, features, FIGURE_PASSED);
}

static void add_to_average(FeatureStats *feature_stats, const Feature *feature, Figure figure,
                           double value, double recent) {
    Figures figures = figures_of(feature_stats, feature);
    double cases = fmin(fmax(figures[FIGURE_PASSED], 1), recent);
    add_to_figure(feature_stats, feature, figure, (value - figures[figure]) / cases);
}

void steering_note_effort(FeatureStats *feature_stats, const Features *features, double rarity,
                          int compiles) {
    for (int i = 0; i < features->count; i++)
        add_to_average(feature_stats, &features->items[i], FIGURE_RARITY, rarity,
                       RECENT_FOR_RARITY);
    add_to_average(feature_stats, features->items, FIGURE_COMPILES, fmax(compiles, 1),
                   RECENT_FOR_COMPILES);
}

static bool is_part_of_word(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

// In its first line, in either case.
static bool message_names(const char *message, const char *word) {
    size_t length = strlen(word);
    for (const char *at = message; *at && *at != '\n'; at++)
        if ((at == message || !is_part_of_word(at[-1])) && strncasecmp(at, word, length) == 0 &&
            !is_part_of_word(at[length]))
            return true;
    return false;
}

// An operator that gives one wrong result may well have another bug, so only its use is blamed.
static double suspicion_of(const FeatureStats *feature_stats, const Feature *feature,
                           const Outcome *outcome) {
    double risk = risk_of(feature_stats, feature);
    if (verdict_is_wrong_result(outcome->verdict))
        return feature->kind == FEATURE_WHOLE ? 0 : risk;
    bool is_named = feature->op && outcome->message && message_names(outcome->message, feature->op);
    return is_named ? SUSPICION_OF_NAMED * risk : risk;
}

// The blame is shared by how suspect each feature is already, so one that has often passed gets
// next to none, and one that never has soon gets it all.
void steering_note_failed(FeatureStats *feature_stats, const Features *features,
                          const Outcome *outcome) {
    double total = 0;
    for (int i = 0; i < features->count; i++)
        total += suspicion_of(feature_stats, &features->items[i], outcome);
    for (int i = 0; total > 0 && i < features->count; i++)
        add_to_figure(feature_stats, &features->items[i], FIGURE_BLAME,
                      suspicion_of(feature_stats, &features->items[i], outcome) / total);
    add_to(&feature_stats->wasted, 1);
    add_to(&feature_stats->features, features->count);
}

// Keeps the feature's risk and its novelty, but with less behind them.
static void scale_counts(_Atomic float *figures, double factor) {
    static const Figure COUNTS[] = {FIGURE_OFFERED, FIGURE_SENT, FIGURE_PASSED, FIGURE_BLAME};
    for (int i = 0; factor < 1 && i < COUNT_OF(COUNTS); i++)
        figures[COUNTS[i]] = (float)(figures[COUNTS[i]] * factor);
}

void steering_forget(FeatureStats *feature_stats) {
    for (int number = 0; number < shared_names_count(&feature_stats->names); number++) {
        _Atomic float *figures = feature_stats->figures[number];
        scale_counts(figures, PASSES_AFTER_CHANGE / fmax(figures[FIGURE_PASSED], 1));
        figures[FIGURE_BLAME] = (float)(BLAME_AFTER_CHANGE * fmin(figures[FIGURE_BLAME], 1));
        figures[FIGURE_SENT] = 0;
    }
    feature_stats->wasted = 0;
    feature_stats->features = 0;
}

void steering_restore(FeatureStats *feature_stats, const BackendFeedback *saved) {
    feature_stats->wasted = (float)saved->wasted;
    feature_stats->features = (float)saved->judged_features;
    for (int i = 0; i < saved->feature_count; i++) {
        const FeatureRecord *feature = &saved->features[i];
        int number = shared_names_add(&feature_stats->names, feature->name,
                                      text_hash(feature->name, strlen(feature->name)));
        if (number == NO_NAME)
            continue;
        _Atomic float *figures = feature_stats->figures[number];
        for (int figure = 0; figure < FIGURE_COUNT; figure++)
            figures[figure] = (float)feature->figures[figure];
        scale_counts(figures, MOST_RESTORED_BLAME / fmax(figures[FIGURE_BLAME], 1));
    }
}

// A feature that was met only once says little, and leaves its room to others in the next run.
static bool is_worth_saving(const FeatureRecord *feature, bool is_crowded) {
    const double *figures = feature->figures;
    double meetings = fmax(figures[FIGURE_OFFERED], figures[FIGURE_PASSED]);
    return *feature->name && (figures[FIGURE_BLAME] > 0.01 || meetings > (is_crowded ? 3 : 1) ||
                              (!is_crowded && figures[FIGURE_PASSED] > 0));
}

void steering_record(Arena *arena, const FeatureStats *feature_stats, BackendFeedback *saved) {
    saved->wasted = (int64_t)feature_stats->wasted;
    saved->judged_features = (int64_t)feature_stats->features;
    int count = shared_names_count(&feature_stats->names);
    for (int number = 0; number < count; number++) {
        FeatureRecord feature = {shared_names_text(&feature_stats->names, number)};
        for (int figure = 0; figure < FIGURE_COUNT; figure++)
            feature.figures[figure] = fmax(0, feature_stats->figures[number][figure]);
        if (is_worth_saving(&feature, count > MOST_SHARED_NAMES / 2))
            ARENA_PUSH(arena, saved->features, saved->feature_count, feature);
    }
}
