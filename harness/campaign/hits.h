// Counts failures towards findings, and keeps the findings' files.
#ifndef EDGEWISE_CAMPAIGN_HITS_H
#define EDGEWISE_CAMPAIGN_HITS_H

#include "harness/campaign/context.h"

// For a finding that has its file. Fails if the campaign has too many.
bool hits_count(const Campaign *campaign, const char *id, Diagnostic *diagnostic);

// Saves the finding unless it has a good file, and with `counts`, counts a failure towards it.
// `is_saved` is set if this is now its file.
bool hits_add_finding(const Campaign *campaign, Arena *arena, Sandbox *sandbox, const Case *subject,
                      const Finding *finding, bool counts, bool *is_saved, Diagnostic *diagnostic);

#endif
