// A case that a campaign may send: a fresh one, or a mutant of one that it has kept.
#ifndef EDGEWISE_CAMPAIGN_CANDIDATE_H
#define EDGEWISE_CAMPAIGN_CANDIDATE_H

#include "harness/campaign/context.h"
#include "harness/exec/judge.h"

typedef struct {
    uint64_t index; // of a mutant: that of the next fresh case
    CheckedCase checked;
    Features features; // empty while steering has no use for them
    int parent_target; // -1 for a fresh case
    uint64_t parent;
} Candidate;

// Fails only if the options admit no program.
bool candidate_generate(const Campaign *campaign, Arena *arena, const DrawnSettings *drawn,
                        uint64_t index, Candidate *candidate, Diagnostic *diagnostic);
// Of a case that the target has kept. False if a few tries bring none.
bool candidate_mutate(const Campaign *campaign, Arena *arena, const DrawnSettings *drawn,
                      Random *random, int target, Candidate *candidate);

const Features *candidate_features(Arena *arena, Candidate *candidate);

#endif
