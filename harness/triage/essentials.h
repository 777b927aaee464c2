// The runs and the settings that a failure needs. Unlike a reduction, this leaves the program and
// the inputs as they are.
#ifndef EDGEWISE_TRIAGE_ESSENTIALS_H
#define EDGEWISE_TRIAGE_ESSENTIALS_H

#include "harness/exec/judge.h"

// `execution` has a divergence of `checked`, whose runs are all conclusive. Leaves out each run and
// setting without which the symptom stays the same, and updates both. Fails as judge.h says.
bool essentials_keep(Sandbox *sandbox, Arena *arena, CheckedCase *checked, Execution *execution,
                     Diagnostic *diagnostic);

#endif
