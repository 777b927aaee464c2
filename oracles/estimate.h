// The second oracle, for runs whose intervals have grown too wide: docs/deep-programs.md.
#ifndef EDGEWISE_ESTIMATE_H
#define EDGEWISE_ESTIMATE_H

#include "oracles/evaluation.h"

// As evaluation_run, but each value is the float64 truth, and its bounds come from evaluations in
// stochastic arithmetic. A `watch` sees all of those, and the machine is left as the last ends.
Status estimate_run(Evaluation *evaluation, const Program *program, const Run *run,
                    RunExpectation *expected);

// As evaluation_run, but every float is taken for exact, so that no width can stop it. That shows
// what a program does, and not what is right.
Status estimate_values(Evaluation *evaluation, const Program *program, const Run *run,
                       RunExpectation *expected);

#endif
