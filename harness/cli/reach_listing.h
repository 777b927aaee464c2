// What was reached of a backend and what never was, for people and in the document's `reach`.
#ifndef EDGEWISE_CLI_REACH_LISTING_H
#define EDGEWISE_CLI_REACH_LISTING_H

#include "harness/cli/command.h"
#include "harness/store/folder_feedback.h"

// Names every rewrite.
void reach_listing_full(Invocation *invocation, const Reach *reach);

// The sums of all runs of a folder, on the targets, or if that is NULL, on every backend. People
// get a line for each kind. A file that cannot be read is left out.
void reach_listing_of_folder(Invocation *invocation, const Folder *folder, const Targets *targets);

#endif
