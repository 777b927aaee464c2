// The near side of a child process: starts it, trades messages with it under a time limit, and
// ends it. A zeroed Link has no child.
#ifndef EDGEWISE_EXEC_CHILD_PROCESS_H
#define EDGEWISE_EXEC_CHILD_PROCESS_H

#include "harness/exec/child.h"

// Importing a large compiler from a cold disk is slow, and is not a phase of any case.
enum { CHILD_START_SECONDS = 180 };

typedef struct {
    pid_t pid; // also of its process group
    int channel, noise;
    Progress *progress;
    char tail[2048]; // the last of what it has printed in this exchange
    size_t tail_length;
} ChildProcess;

typedef enum {
    CHILD_REPLIED,
    CHILD_DIED,
    CHILD_TIMED_OUT,   // in one phase
    CHILD_NEVER_ENDED, // it went from phase to phase
    CHILD_GARBLED,
    CHILD_INTERRUPTED,
} ChildEvent;

// In seconds.
typedef struct {
    double phase, whole;
} TimeLimits;

// A case has as long as this many phases, and one more for each run.
enum { PHASES_IN_TIME_LIMIT = 8 };

bool child_process_open(ChildProcess *child, const Target *target, Diagnostic *diagnostic);

// Sends `request`, which may be empty, and appends the whole reply to `reply`. The child has
// CHILD_START_SECONDS until it announces a phase, and then the limit for each. After any
// other event than CHILD_REPLIED, close the link.
ChildEvent child_process_exchange(ChildProcess *child, const Text *request, TimeLimits limits,
                                  Text *reply);

// The phase that the child announced last.
const char *child_process_phase(Arena *arena, const ChildProcess *child);

// Gives the child `grace_seconds` to leave, kills its group, and returns its wait status. The tail
// stays readable.
int child_process_close(ChildProcess *child, double grace_seconds);

#endif
