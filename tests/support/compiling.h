// The included compiler inside the test's own process.
#ifndef EDGEWISE_TEST_COMPILING_H
#define EDGEWISE_TEST_COMPILING_H

#include "backends/compiler/pipeline.h"

// A job that ignores phases.
Job test_job(Arena *arena, const Case *subject);

// Compiles with `extra`, which may be NULL, and executes one run. False as by job_fail.
bool test_compile_and_run(Job *job, const ExtraPass *extra, int run, RunResult *result);
// The same in a child process. Gives the signal that killed it, or 0.
int test_signal_of_run(Job *job, const ExtraPass *extra, int run);

#endif
