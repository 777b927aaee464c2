// --baseline: whether another backend fails a case just as the one under test does.
#ifndef EDGEWISE_TRIAGE_BASELINE_H
#define EDGEWISE_TRIAGE_BASELINE_H

#include "harness/exec/judge.h"

// Both fail if a backend cannot be run, or on an interrupt. `own` is how the case has failed.
bool baseline_shares(Sandbox *baseline, Arena *arena, const CheckedCase *checked,
                     const Execution *own, bool *shares, Diagnostic *diagnostic);
// The same, after running the case on `sandbox`. If it passes there, nothing is shared.
bool baseline_shares_with(Sandbox *baseline, Sandbox *sandbox, Arena *arena,
                          const CheckedCase *checked, bool *shares, Diagnostic *diagnostic);

#endif
