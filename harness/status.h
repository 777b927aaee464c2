// A campaign's progress on standard error: one live line on a terminal, a line now and then in a
// log, and in both each finding as it is saved. Start with `Status status = {campaign}`.
#ifndef EDGEWISE_STATUS_H
#define EDGEWISE_STATUS_H

#include "harness/campaign.h"

typedef struct {
    const Campaign *campaign;
    int announced;
    double logged; // at what second of the campaign
    bool drawn;    // the live line is on the screen
} Status;

void status_update(Status *status, Arena *scratch, const Tally *tally);
void status_clear(Status *status);

#endif
