// The cases that have woken something new on one target, from which mutants are made:
// docs/feedback.md. They live in memory that the workers share.
#ifndef EDGEWISE_CAMPAIGN_KEPT_CASES_H
#define EDGEWISE_CAMPAIGN_KEPT_CASES_H

#include "generators/random.h"
#include "harness/campaign/drawn_settings.h"
#include "harness/campaign/reach_stats.h"
#include "harness/store/feedback_record.h"

typedef struct KeptCases KeptCases;

// Without `draws_earlier`, the cases of earlier runs are kept, but not mutated.
KeptCases *kept_cases_new(const Target *target, ReachStats *reach_stats, bool draws_earlier);
void kept_cases_free(KeptCases *kept_cases);

// For a case that has passed. It is kept if it is the first or the smallest to wake a rewrite, or
// the first to wake some pair; and once there is no more room, if it is worth more than another.
void kept_cases_offer(KeptCases *kept_cases, Arena *arena, const Case *subject, const Fired *fired);

typedef struct {
    uint64_t id;
    const char *text; // its case file
    SettingKeys settings;
} Parent;

// By lot: the rarer its rewrites, the smaller it is, the fewer mutants it has had, and the nearer
// its settings are to `settings`, unless that is NULL, the likelier. False if there is none.
bool kept_cases_draw(KeptCases *kept_cases, Arena *arena, Random *random,
                     const SettingKeys *settings, Parent *parent);
// A mutant of it has been run.
void kept_cases_note_mutant(KeptCases *kept_cases, uint64_t id, bool has_failed);

// Passes over a case that this release cannot read.
void kept_cases_restore(KeptCases *kept_cases, const BackendFeedback *saved);
void kept_cases_record(Arena *arena, KeptCases *kept_cases, BackendFeedback *saved);

#endif
