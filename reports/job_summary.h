// The gate's decision in Markdown, for the summary page of a CI job.
#ifndef EDGEWISE_JOB_SUMMARY_H
#define EDGEWISE_JOB_SUMMARY_H

#include "reports/decision.h"

// Stays under the 1 MiB beyond which GitHub shows nothing, and says what it leaves out.
const char *job_summary(Arena *arena, const Decision *decision);

#endif
