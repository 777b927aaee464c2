// A folder's findings, as `fuzz`, `merge` and `report` list them.
#ifndef EDGEWISE_CLI_LISTING_H
#define EDGEWISE_CLI_LISTING_H

#include "harness/cli/command.h"
#include "harness/store/folder.h"

// Appends the finding to a JSON array, and returns its object. `uncounted` are hits that the
// folder's totals lack.
cJSON *listing_add(Arena *arena, cJSON *findings, const Folder *folder, const Entry *entry,
                   int64_t uncounted);

// For the whole folder: `cases`, `seconds`, `verdicts` and `findings`.
void listing_fill(Arena *arena, cJSON *document, const Folder *folder);

// Adds `pending`, and tells of the failures in the queue. Returns how many there are.
int listing_tell_of_queue(Invocation *invocation, const Folder *folder);

// "5 findings: 1 new, 3 open, 1 fixed"
const char *listing_summary(Arena *arena, const Catalog *catalog);

// Tells of each finding's file that cannot be read. Returns whether there was none.
bool listing_check_readable(const Folder *folder);

#endif
