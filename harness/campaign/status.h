// A campaign's progress on standard error: live lines on a terminal, a line now and then in a log,
// and in both each finding as it is saved. Start with `Status status = {campaign, arena}`.
#ifndef EDGEWISE_CAMPAIGN_STATUS_H
#define EDGEWISE_CAMPAIGN_STATUS_H

#include "harness/campaign/context.h"

typedef struct {
    const Campaign *campaign;
    Arena *arena; // lasts as long as the status
    int announced;
    int *findings;          // by target: how many have been announced
    double *triaging_since; // by worker: the second of the campaign, or 0 while it does not
    double logged;          // at what second of the campaign
    int drawn;              // how many live lines are on the screen
} Status;

void status_update(Status *status, Arena *scratch, const Tally *tally);
void status_clear(Status *status);

#endif
