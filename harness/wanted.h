// The reference's expectation in the form that a reproducer's script checks.
#ifndef EDGEWISE_WANTED_H
#define EDGEWISE_WANTED_H

#include "harness/judge.h"

// One for each run of trial_conclusive_part.
WantedRun *wanted_runs(Arena *arena, const Trial *trial);

#endif
