// Which cases are worth a compile: docs/campaigns.md. A case is seen as a set of features, each an
// operator with a dtype or an edge. For each, a target's feature stats has how often it was sent,
// and how much of the blame it bears for cases that were unsupported or repeated a known bug.
#ifndef EDGEWISE_CAMPAIGN_STEERING_H
#define EDGEWISE_CAMPAIGN_STEERING_H

#include "corpus/case/case.h"

enum { FEATURE_STATS_SIZE = 1 << 17 };

// Zeroed, it knows nothing. Workers share it without a lock: a lost update costs one observation.
typedef struct {
    _Atomic bool troubled;          // some case has been wasted
    _Atomic float wasted, features; // the cases that were, and the features of all that were judged
    struct {
        _Atomic float offered, sent, passed, blame;
    } entries[FEATURE_STATS_SIZE];
} FeatureStats;

typedef struct {
    int count;
    uint32_t *entries; // each once
    int operators;
} Features;

Features steering_features(Arena *arena, const Case *subject);

// How much the case would try that is new, for the time that it takes to compile. A feature that
// the generator offers often counts for more, as a bug there matters more.
double steering_novelty(const FeatureStats *feature_stats, const Features *features);
// The chance that it gets past all that is known to be in the way.
double steering_survival(const FeatureStats *feature_stats, const Features *features);
// The chance that its worst feature alone wastes it.
double steering_worst_risk(const FeatureStats *feature_stats, const Features *features);

void steering_note_offered(FeatureStats *feature_stats, const Features *features);
void steering_note_sent(FeatureStats *feature_stats, const Features *features);
void steering_note_passed(FeatureStats *feature_stats, const Features *features);
void steering_note_wasted(FeatureStats *feature_stats, const Features *features);

#endif
