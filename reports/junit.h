// The gate's decision as JUnit XML, for a CI system to show.
#ifndef EDGEWISE_JUNIT_H
#define EDGEWISE_JUNIT_H

#include "reports/decision.h"

// A known issue is skipped, what could not be judged is an error, and all else that fails the gate
// is a failure.
const char *junit_report(Arena *arena, const Decision *decision);

#endif
