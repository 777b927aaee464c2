// Measures how a case is wrong, for a known-issues file: docs/gate.md. These fail as those of
// judge.h do.
#ifndef EDGEWISE_TRIAGE_PIN_H
#define EDGEWISE_TRIAGE_PIN_H

#include "harness/exec/observe.h"
#include "reports/known_syntax.h"

// `seen` is the digest that the case has just given, or NULL. The pin takes any result if a new
// process gives another. It has no witness.
bool pin_measure(Sandbox *sandbox, Arena *arena, const CheckedCase *checked, const char *seen,
                 Pin *pin, Diagnostic *diagnostic);

// Of the dtypes in `tried`, those in which the case gives a wrong result too. All run in one
// process, which is then renewed.
bool pin_other_dtypes(Sandbox *sandbox, Arena *arena, const Case *subject, unsigned tried,
                      unsigned *wrong, Diagnostic *diagnostic);

// The case as a pin holds it: without outputs, notes or any text of the user's.
const char *pin_witness(Arena *arena, const Case *subject);

#endif
