// The near side of a child process: starts it, trades messages with it under a time limit, and
// ends it. A zeroed Link has no child.
#ifndef EDGEWISE_LINK_H
#define EDGEWISE_LINK_H

#include "harness/child.h"

// Importing a large compiler from a cold disk is slow, and is not a phase of any case.
enum { LINK_START_SECONDS = 180 };

typedef struct {
    pid_t pid; // also of its process group
    int channel, noise;
    Progress *progress;
    char tail[2048]; // the last of what it has printed in this exchange
    size_t tail_length;
} Link;

typedef enum {
    LINK_REPLIED,
    LINK_DIED,
    LINK_TIMED_OUT,
    LINK_GARBLED,
    LINK_INTERRUPTED,
} LinkEvent;

bool link_open(Link *link, const Target *target, Diagnostic *diagnostic);

// Sends `request`, which may be empty, and appends the whole reply to `reply`. The child has
// LINK_START_SECONDS until it announces a phase, and then `timeout_seconds` for each. After any
// other event than LINK_REPLIED, close the link.
LinkEvent link_exchange(Link *link, const Text *request, double timeout_seconds, Text *reply);

// The phase that the child announced last.
const char *link_phase(Arena *arena, const Link *link);

// Gives the child `grace_seconds` to leave, kills its group, and returns its wait status. The tail
// stays readable.
int link_close(Link *link, double grace_seconds);

#endif
