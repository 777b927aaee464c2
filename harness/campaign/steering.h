// Which cases are worth a compile: docs/campaigns.md. For each feature of cases, a target's feature
// stats has how often it was sent, how much of the blame it bears for cases that were unsupported
// or failed, and what its cases have woken and cost.
#ifndef EDGEWISE_CAMPAIGN_STEERING_H
#define EDGEWISE_CAMPAIGN_STEERING_H

#include "harness/campaign/case_features.h"
#include "harness/campaign/shared_names.h"
#include "harness/store/feedback_record.h"
#include "reports/result.h"

// Zeroed, it knows nothing. Workers share it without a lock: a lost update costs one observation.
typedef struct {
    _Atomic float wasted, features; // the cases that were, and the features of all that were judged
    SharedNames names;
    _Atomic float figures[MOST_SHARED_NAMES][FIGURE_COUNT];
} FeatureStats;

// How much the case would try that is new, for its length. A feature that
// the generator offers often counts for more, as a bug there matters more.
double steering_novelty(const FeatureStats *feature_stats, const Features *features);
// From 1 up: how much longer its compiles are likely to take than a plain case of its length.
double steering_cost(const FeatureStats *feature_stats, const Features *features);
// The chance that it gets past all that is known to be in the way.
double steering_survival(const FeatureStats *feature_stats, const Features *features);
// The chance that its worst feature alone wastes it.
double steering_worst_risk(const FeatureStats *feature_stats, const Features *features);
// How rare, from 0 to 1, the rewrites are that its best feature has lately woken.
double steering_expected_rarity(const FeatureStats *feature_stats, const Features *features);

void steering_note_offered(FeatureStats *feature_stats, const Features *features);
void steering_note_sent(FeatureStats *feature_stats, const Features *features);
void steering_note_passed(FeatureStats *feature_stats, const Features *features);
// For a case that has just been noted as passed. `compiles` is 0 if the backend does not say.
void steering_note_effort(FeatureStats *feature_stats, const Features *features, double rarity,
                          int compiles);

// The same, with the hints that the outcome gives.
void steering_note_failed(FeatureStats *feature_stats, const Features *features,
                          const Outcome *outcome);

// For when the compiler has changed: all is soon tried again, but old suspects are blamed first.
void steering_forget(FeatureStats *feature_stats);

void steering_restore(FeatureStats *feature_stats, const BackendFeedback *saved);
// Fills the statistics of `saved`, with names that last as long as the feature stats.
void steering_record(Arena *arena, const FeatureStats *feature_stats, BackendFeedback *saved);

#endif
