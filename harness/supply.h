// Where a campaign's worker gets its next case: the next in order, or a worthy one of several.
#ifndef EDGEWISE_SUPPLY_H
#define EDGEWISE_SUPPLY_H

#include "harness/campaign.h"
#include "harness/judge.h"

typedef struct {
    uint64_t index;
    Trial trial;
    Features features; // empty while steering has no use for them
} Supplied;

// Whether the campaign goes on. If so, the caller owes it one case.
bool supply_reserve(const Campaign *campaign);
// Fails only if the options admit no program.
bool supply_case(const Campaign *campaign, Desk *desk, Arena *arena, Supplied *supplied,
                 Diagnostic *diagnostic);
// Tells steering what has come of the case on one target.
void supply_note(const Campaign *campaign, int target, Arena *arena, Supplied *supplied,
                 Verdict verdict);

#endif
