// The values that a call has in each run, to put in the place of the call.
#ifndef EDGEWISE_REDUCE_CAPTURE_H
#define EDGEWISE_REDUCE_CAPTURE_H

#include "generators/reduce/draft.h"

typedef struct {
    Arena *arena;
    const Expr *call;
    int runs_seen;
    Tensor *tensors;
    int64_t *integers;
} Capture;

// False unless the call is reached in every run, and its tensors are small enough for a file.
bool capture_call(Arena *arena, const Case *subject, const Expr *call, Capture *capture);

// Adds an input with these values, and returns its variable.
// A size is dynamic where the runs differ, or everywhere: a failure may need a size that the
// compiler does not know, even in a single run.
const Expr *capture_as_input(Arena *arena, Case *draft, const Tensor *values, bool all_dynamic);

#endif
