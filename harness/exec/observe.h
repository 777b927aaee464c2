// A case on a backend, as triage and the gate need to see it: with the cases that it was packed
// with, and with a record of how a wrong result is wrong.
#ifndef EDGEWISE_EXEC_OBSERVE_H
#define EDGEWISE_EXEC_OBSERVE_H

#include "harness/exec/judge.h"

// As judge_backend, and sets the outcome's `digest`. A case with companions that does not diverge
// alone is compiled with them; a divergence there has the layer LAYER_PACK.
bool observe_backend(Sandbox *sandbox, Arena *arena, const CheckedCase *checked,
                     Execution *execution, Diagnostic *diagnostic);

// judge_stored, and if that passes, observe_backend.
bool observe_case(Sandbox *sandbox, Arena *arena, const CheckedCase *checked, Outcome *outcome,
                  Diagnostic *diagnostic);

bool outcome_needs_pack(const Outcome *outcome);

#endif
