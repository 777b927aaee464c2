// The one answer to "is this the same bug?": docs/triage.md. Campaigns, reruns, merges and known
// issues all ask here.
#ifndef EDGEWISE_IDENTITY_H
#define EDGEWISE_IDENTITY_H

#include "reports/finding.h"

// A finding's keys are its id and its aliases. Two findings are one bug if they share a key.
bool identity_has_key(const Finding *finding, const char *id);
bool identity_same(const Finding *one, const Finding *other);
// Returns whether the key is new. Copies of the finding stay as they are.
bool identity_add_key(Arena *arena, Finding *finding, const char *id);

// Whether a finding whose own case now fails so, under another signature, is still the same bug.
// If it is, the new id becomes one of its keys.
bool identity_carries_over(Arena *arena, const Finding *finding, const Outcome *now);

// Whether an id from a known-issues file can stand for the finding although it is none of its keys:
// the first release wrote broad ids. Another bug may have the same, so this alone proves nothing.
bool identity_has_broad_id(const Finding *finding, const char *id);
// Gives a finding of the first release the key that it would get today.
void identity_migrate(Arena *arena, Finding *finding, const Case *subject);

#endif
