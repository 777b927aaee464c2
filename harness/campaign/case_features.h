// A case as steering sees it. A feature's name is made of the language's own words, so that it
// means the same in every release.
#ifndef EDGEWISE_CAMPAIGN_CASE_FEATURES_H
#define EDGEWISE_CAMPAIGN_CASE_FEATURES_H

#include "corpus/case/case.h"

typedef enum {
    FEATURE_WHOLE,   // an operator, or a dtype
    FEATURE_USE,     // an operator with a dtype, a rank or edges
    FEATURE_CONTEXT, // an operator after another, or under a setting
} FeatureKind;

typedef struct {
    const char *name;
    uint64_t hash; // of that
    FeatureKind kind;
    const char *op; // the name of its operator, or NULL
} Feature;

typedef struct {
    int count;
    Feature *items; // each once; the first says how the sizes differ between the runs
    int operators;
    int named_sizes;
    int size_patterns; // among the runs: which of those are 0, which 1, and which alike
} Features;

// This runs the case on the reference.
Features steering_features(Arena *arena, const Case *subject);

#endif
