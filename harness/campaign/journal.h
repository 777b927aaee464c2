// Enters the present run in its folder's history.
#ifndef EDGEWISE_CAMPAIGN_JOURNAL_H
#define EDGEWISE_CAMPAIGN_JOURNAL_H

#include "harness/campaign/context.h"

// Gives the campaign its id and its date, and clears the news of the run before.
void journal_begin(Campaign *campaign);
// Saves the folder with what the run has come to. `is_last` if nothing will follow.
bool journal_save(const Campaign *campaign, const Tally *tally, bool is_last,
                  Diagnostic *diagnostic);

#endif
