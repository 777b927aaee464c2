// Executes one run of a compiled program so that no fault of memory can pass by luck.
#ifndef EDGEWISE_LAUNCH_H
#define EDGEWISE_LAUNCH_H

#include "backends/backend.h"
#include "backends/cpu/machine.h"

typedef struct {
    const Loops *loops;
    Entry *entry;
    // NULL, or what takes the place of machine_execute. False after job_fail.
    bool (*execute)(Machine *machine, Entry *entry, Job *job);
    void *context;  // becomes the machine's
    bool unordered; // threads may add floats in another order each time, so it is executed once
} Executable;

// Fails the job with `crash` for an access outside a buffer that no guard page has stopped, and
// with `wrong-value` for a result that depends on memory that was never written.
bool launch_run(Job *job, Pool *pool, const Executable *executable, int run, RunResult *result);

#endif
