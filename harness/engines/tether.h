// The fuzz target's end of the hatch. A failure always ends the process, so that the engine does
// not breed from the input and nothing harmed lives on; the next process rings for the worker.
#ifndef EDGEWISE_ENGINES_TETHER_H
#define EDGEWISE_ENGINES_TETHER_H

#include "harness/engines/snapshot.h"

typedef struct {
    Hatch *hatch;
    int bell;
    Snapshots snapshots;
    uint64_t latest; // the hash of the last input
    bool is_repeat;  // AFL++ runs an input several times to time it
} Tether;

// False outside a campaign.
bool tether_attach(Tether *tether);

// Waits until the worker allows another case. False if the input is to be passed over.
bool tether_begin(Tether *tether, const void *bytes, size_t length);
// The compiler's turn begins, and its time starts again.
void tether_enter(Tether *tether, const char *phase);
// `outcome` is NULL where the input was no case. Does not return from a failure.
void tether_end(Tether *tether, const Outcome *outcome);

#endif
