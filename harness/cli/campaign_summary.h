// How `fuzz` and `triage` end.
#ifndef EDGEWISE_CLI_CAMPAIGN_SUMMARY_H
#define EDGEWISE_CLI_CAMPAIGN_SUMMARY_H

#include "harness/cli/assessment.h"

// Runs and assesses the campaign, updates the known issues if that is asked for, and tells of it
// all on the terminal and in the document. Returns the exit code.
int campaign_summary_run(Invocation *invocation, Plan *plan, Known *known, Folder *folder);

// Adds "time", and returns the same as a line for people.
const char *campaign_summary_time(Arena *arena, cJSON *object, const Tally *tally);

#endif
