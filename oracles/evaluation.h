// One run of a whole program on the reference interpreter, for the oracles that watch it.
#ifndef EDGEWISE_EVALUATION_H
#define EDGEWISE_EVALUATION_H

#include "oracles/interpreter/interpreter.h"

typedef struct {
    Machine machine;
    int statement; // under way; `statement_count` is the return, and -1 the binding of the inputs
    // Optional, one entry per statement and the return: the ranks and dtypes seen in other runs.
    uint64_t *type_traces;
} Evaluation;

Status evaluation_run(Evaluation *evaluation, const Program *program, const Run *run,
                      RunExpectation *expected);

#endif
