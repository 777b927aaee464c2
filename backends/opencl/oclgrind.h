// Oclgrind: a simulated device that checks every access. It is not registered with the system's
// OpenCL loader, and tells what it finds only in a log.
#ifndef EDGEWISE_OCLGRIND_H
#define EDGEWISE_OCLGRIND_H

#include <sys/types.h>

#include "backends/backend.h"
#include "backends/opencl/api.h"

typedef struct {
    int file;
    off_t read;
} OclgrindLog;

bool oclgrind_load(OpenclApi *api, OclgrindLog *log, Diagnostic *diagnostic);
// Fails the job for a new report: `wrong-value` for a race, and `crash` for anything else.
bool oclgrind_check(OclgrindLog *log, Job *job);

#endif
