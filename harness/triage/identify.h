// Which finding a stored, reduced case shows today.
#ifndef EDGEWISE_TRIAGE_IDENTIFY_H
#define EDGEWISE_TRIAGE_IDENTIFY_H

#include "harness/triage/reduction.h"
#include "reports/signature.h"

// Runs the case on the sandbox pair's own target, and confirms a divergence. `signature` is set
// only if `outcome` is one. Fails if the backend cannot be run, or on an interrupt.
bool triage_identify(Arena *arena, SandboxPair *pair, const CheckedCase *checked, Outcome *outcome,
                     Signature *signature, Diagnostic *diagnostic);

#endif
