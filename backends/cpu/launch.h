// Executes one run of a compiled program so that no fault of memory can pass by luck.
#ifndef EDGEWISE_LAUNCH_H
#define EDGEWISE_LAUNCH_H

#include "backends/backend.h"
#include "backends/cpu/machine.h"

// Fails the job with `crash` for an access outside a buffer that no guard page has stopped, and
// with `wrong-value` for a result that depends on memory that was never written.
bool launch_run(Job *job, Pool *pool, const Loops *loops, Entry *entry, int run, RunResult *result);

#endif
