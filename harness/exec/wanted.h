// The reference's expectation in the form that a reproducer's script checks.
#ifndef EDGEWISE_EXEC_WANTED_H
#define EDGEWISE_EXEC_WANTED_H

#include "harness/exec/judge.h"

// One for each run of checked_case_conclusive_part.
WantedRun *wanted_runs(Arena *arena, const CheckedCase *checked);

#endif
