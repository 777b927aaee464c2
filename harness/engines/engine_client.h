// The fuzz target's end of the channel. A failure always ends the process, so that the engine does
// not breed from the input and nothing harmed lives on; the next process rings for the worker.
#ifndef EDGEWISE_ENGINES_ENGINE_CLIENT_H
#define EDGEWISE_ENGINES_ENGINE_CLIENT_H

#include "harness/engines/snapshot.h"

typedef struct {
    EngineChannel *channel;
    int bell;
    Snapshots snapshots;
    uint64_t latest;  // the hash of the last input
    double case_ends; // on the process clock; 0 until the compiler has the case
    bool is_repeat;   // AFL++ runs an input several times to time it
} EngineClient;

// False outside a campaign.
bool engine_client_attach(EngineClient *client);

// Waits until the worker allows another case. False if the input is to be passed over.
bool engine_client_begin(EngineClient *client, const void *bytes, size_t length);
// The compiler's turn begins, and its time starts again.
void engine_client_enter(EngineClient *client, const char *phase);
// `outcome` is NULL where the input was no case. Does not return from a failure.
void engine_client_end(EngineClient *client, const Outcome *outcome);

#endif
