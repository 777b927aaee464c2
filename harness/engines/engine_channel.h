// The memory that a campaign's worker shares with its fuzz target, and the bell between them. The
// target leaves each case here before it runs it, so that the case outlives a crash. It rings when
// it needs the worker, and waits. Both ends come from one build, so the format is private.
#ifndef EDGEWISE_ENGINES_ENGINE_CHANNEL_H
#define EDGEWISE_ENGINES_ENGINE_CHANNEL_H

#include <stdatomic.h>

#include "generators/options.h"
#include "reports/result.h"

// What the target reads from its environment. Users may set the first two.
#define ENV_BACKEND "EDGEWISE_BACKEND"
#define ENV_INJECT "EDGEWISE_INJECT"
#define ENV_CHANNEL "EDGEWISE_CHANNEL" // the descriptors of the memory and of the bell

enum { LONGEST_INPUT = 1 << 18, FAILED_SLOTS = 1 << 16, NO_BELL = -1 };

typedef enum {
    TURN_ENGINE,   // no case is under way
    TURN_OURS,     // edgewise's own code has the input
    TURN_COMPILER, // the compiler under test has it
} Turn;

typedef struct {
    char build[64];

    // From the worker.
    GeneratorOptions options;
    double timeout_seconds;
    bool keeps_snapshots;
    _Atomic int64_t allowance; // how many more cases the target may run

    // From the target. A turn other than TURN_ENGINE that outlasts the process is a failure.
    _Atomic int64_t verdicts[VERDICT_COUNT]; // of the cases that did not fail
    _Atomic int turn;
    Verdict verdict; // a pass if the process died without a word
    char phase[64];  // empty for a wrong result
    Diagnostic cause;
    bool has_sample; // the input has passed, and is for the backend stats
    bool retired;    // it has ended to give back memory, and wants a restart
    uint64_t length;
    char input[LONGEST_INPUT];

    _Atomic uint64_t salt; // so that a resumed snapshot does not repeat its mutations
    int failed_count;
    uint64_t failed[FAILED_SLOTS]; // hashes of inputs that are not to be run again
} EngineChannel;

// For the worker. The descriptor is close-on-exec. NULL on failure.
EngineChannel *engine_channel_new(int *descriptor, Diagnostic *diagnostic);
void engine_channel_free(EngineChannel *channel, int descriptor);

// For the target and the mutator: NULL outside a campaign. Exits if the channel is of another
// build.
EngineChannel *engine_channel_attach(int *bell);

// The worker sees only these of the inputs that pass, so the backend stats takes no others.
static inline bool engine_channel_is_sample(uint64_t hash) {
    return (hash >> 32) % 16 == 0;
}

void engine_channel_add_failed(EngineChannel *channel, uint64_t hash);
bool engine_channel_has_failed(const EngineChannel *channel, uint64_t hash);

// How the input failed, as far as the target could say. Trusts nothing: a wild write may have been
// here.
Outcome engine_channel_outcome(Arena *arena, const EngineChannel *channel);

#endif
