// A backend in a persistent child process. A crash, a hang or a garbled reply is a verdict, and
// the next case starts a new child. Start with `Sandbox sandbox = {target}`.
#ifndef EDGEWISE_SANDBOX_H
#define EDGEWISE_SANDBOX_H

#include "harness/link.h"
#include "reports/result.h"

typedef struct {
    const Target *target;
    Link link;
    char version[256]; // what is under test; set by the first start
} Sandbox;

typedef struct {
    Outcome outcome;  // a pass if every run was executed; nothing has been compared
    int result_count; // the first runs, as far as their results came back
    RunResult *results;
} Execution;

// Does nothing if the child is running. A failure is never a finding.
bool sandbox_start(Sandbox *sandbox, Diagnostic *diagnostic);

// Compiles the case and executes every run. Fails if the backend cannot start, or on an interrupt.
bool sandbox_execute(Sandbox *sandbox, Arena *arena, const Case *subject, Execution *execution,
                     Diagnostic *diagnostic);

// Ends the child and all that it has started. The sandbox may be used again.
void sandbox_stop(Sandbox *sandbox);

#endif
