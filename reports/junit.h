// The gate's results as JUnit XML, for a CI system to show.
#ifndef EDGEWISE_JUNIT_H
#define EDGEWISE_JUNIT_H

#include "reports/result.h"

// Any verdict but `pass` is a failure; what could not be judged, and `internal`, is an error.
const char *junit_report(Arena *arena, const Result *results, int count);

#endif
