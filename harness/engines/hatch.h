// The memory that a campaign's worker shares with its fuzz target, and the bell between them. The
// target leaves each case here before it runs it, so that the case outlives a crash. It rings when
// it needs the worker, and waits. Both ends come from one build, so the format is private.
#ifndef EDGEWISE_ENGINES_HATCH_H
#define EDGEWISE_ENGINES_HATCH_H

#include <stdatomic.h>

#include "generators/options.h"
#include "reports/result.h"

// What the target reads from its environment. Users may set the first two.
#define ENV_BACKEND "EDGEWISE_BACKEND"
#define ENV_INJECT "EDGEWISE_INJECT"
#define ENV_HATCH "EDGEWISE_HATCH" // the descriptors of the memory and of the bell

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
    bool has_sample; // the input has passed, and is for the census
    bool retired;    // it has ended to give back memory, and wants a restart
    uint64_t length;
    char input[LONGEST_INPUT];

    _Atomic uint64_t salt; // so that a resumed snapshot does not repeat its mutations
    int failed_count;
    uint64_t failed[FAILED_SLOTS]; // hashes of inputs that are not to be run again
} Hatch;

// For the worker. The descriptor is close-on-exec. NULL on failure.
Hatch *hatch_new(int *descriptor, Diagnostic *diagnostic);
void hatch_free(Hatch *hatch, int descriptor);

// For the target and the mutator: NULL outside a campaign. Exits if the hatch is of another build.
Hatch *hatch_attach(int *bell);

// The worker sees only these of the inputs that pass, so the census takes no others.
static inline bool hatch_is_sample(uint64_t hash) {
    return (hash >> 32) % 16 == 0;
}

void hatch_add_failed(Hatch *hatch, uint64_t hash);
bool hatch_has_failed(const Hatch *hatch, uint64_t hash);

// How the input failed, as far as the target could say. Trusts nothing: a wild write may have been
// here.
Outcome hatch_outcome(Arena *arena, const Hatch *hatch);

#endif
