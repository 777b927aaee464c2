// The far side of a sandbox: the process in which a backend runs.
#ifndef EDGEWISE_EXEC_CHILD_H
#define EDGEWISE_EXEC_CHILD_H

#include <signal.h>
#include <stdatomic.h>

#include "harness/exec/target.h"

// Fork the child with this: on it, the child ends its whole process group.
#define CHILD_ORPHAN_SIGNAL SIGPWR

// The phase in which the child takes a case, before the backend has seen it.
#define PHASE_RECEIVE "receive"
// The phase that the harness announces before each run.
#define PHASE_RUN "run"

enum { WHOLE_PACK = -1, ROOM_FOR_TEXTS = 1 << 20 };

// In shared memory, so that announcing a phase costs no system call, and outlives a crash.
typedef struct {
    atomic_uint entered; // counts the announcements
    char phase[32];
    int slot;  // the case that the phase is about, or WHOLE_PACK
    int cases; // how many the phase works on
    size_t texts_length;
    char texts[ROOM_FOR_TEXTS]; // what the backend attaches: names and texts in turn, each ended by
                                // NUL
} Progress;

void progress_announce(Progress *progress, const char *phase, int slot, int cases);

// Opens the backend, says how that went, and answers cases until `channel` closes. All that the
// process prints goes to `noise`.
_Noreturn void child_serve(const Target *target, int channel, int noise, Progress *progress);

#endif
