// Runs for a case that was written without any.
#ifndef EDGEWISE_RUNS_FILL_RUNS_H
#define EDGEWISE_RUNS_FILL_RUNS_H

#include "corpus/case/case.h"

// Gives the case an ordinary run, and then one for each edge that it can reach; always the same
// ones. They store no outputs. Fails, with the likeliest cause, if no inputs suit the program.
bool fill_runs(Arena *arena, Case *subject, Diagnostic *diagnostic);

#endif
