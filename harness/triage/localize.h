// Which part of a compiler a failure lies in. These fail as those of judge.h do.
#ifndef EDGEWISE_TRIAGE_LOCALIZE_H
#define EDGEWISE_TRIAGE_LOCALIZE_H

#include "harness/exec/observe.h"

// For a case that diverged: names the first layer that fails. If that is eager PyTorch itself, no
// compiler is to blame, and the outcome becomes `inconclusive`. Fails also if an outside compiler
// turns out to fail on everything.
bool localize_layer(Sandbox *sandbox, Arena *arena, const CheckedCase *checked, Outcome *outcome,
                    Diagnostic *diagnostic);

// For a reduced case that diverged: has the backend name the culprit, if it can. Where that search
// broke, its trace is added to `texts`, which may be NULL.
bool localize_culprit(Sandbox *sandbox, Arena *arena, const CheckedCase *checked, Outcome *outcome,
                      Lines *texts, Diagnostic *diagnostic);

#endif
