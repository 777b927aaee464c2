// A backend that answers as the reference does, until the first element of a run's first input is
// one of these numbers. That input must be int64, and the first output too.
#ifndef EDGEWISE_MOCK_BACKEND_H
#define EDGEWISE_MOCK_BACKEND_H

#include "harness/exec/target.h"

typedef enum {
    MOCK_BEHAVE = 1000,
    MOCK_SEGFAULT, // in the phase "lower", after some output on both streams
    MOCK_ABORT,
    MOCK_OWN_BUG,
    MOCK_EXIT,
    MOCK_HANG,           // in the phase "optimize"
    MOCK_HANG_NOISILY,   // printing without end
    MOCK_HANG_IN_HELPER, // waits for a process that it started, whose id it writes to `file`
    MOCK_DAWDLE,         // through many phases, each short
    MOCK_GARBLE,
    MOCK_REFUSE,
    MOCK_UNSUPPORTED,
    MOCK_WRONG,
    MOCK_WRONG_ONCE, // only while `file` does not exist; makes it
} MockDeed;

// The options: `start` is "refuse" or "crash"; `file` is a path.
extern const Backend MOCK_BACKEND;

// With one option, or none if `key` is NULL.
const Target *mock_target(Arena *arena, double timeout_seconds, const char *key, const char *value);

// True once for each path, in whichever process asks first: it makes the file.
bool mock_first_time(const char *path);

#endif
