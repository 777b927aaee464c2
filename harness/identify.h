// Which finding a stored, reduced case shows today.
#ifndef EDGEWISE_IDENTIFY_H
#define EDGEWISE_IDENTIFY_H

#include "harness/shrink.h"
#include "reports/signature.h"

// Runs the case on the bench's own target, and confirms a divergence. `signature` is set only if
// `outcome` is one. Fails if the backend cannot be run, or on an interrupt.
bool triage_identify(Arena *arena, Bench *bench, const Trial *trial, Outcome *outcome,
                     Signature *signature, Diagnostic *diagnostic);

#endif
