// Measures how a case fails and how far its bug reaches, for a known-issues file, and checks that
// later: docs/gate.md. These fail as those of judge.h do.
#ifndef EDGEWISE_TRIAGE_PIN_H
#define EDGEWISE_TRIAGE_PIN_H

#include "harness/exec/observe.h"
#include "reports/known_syntax.h"
#include "reports/traits.h"

// For a case that diverges so. The outcome's digest, if it has one, is of a run just now. The pin
// takes any result if a new process gives another. It has no witness.
bool pin_measure(Sandbox *sandbox, Arena *arena, const CheckedCase *checked, const Outcome *outcome,
                 Pin *pin, Diagnostic *diagnostic);

// For a case that still fails so: says how the cases near it differ from the pin, or gives NULL.
bool pin_check(Sandbox *sandbox, Arena *arena, const Case *subject, const Outcome *outcome,
               const Pin *pin, const char **objection, Diagnostic *diagnostic);

// The case as a pin holds it: without outputs, notes or any text of the user's.
const char *pin_witness(Arena *arena, const Case *subject);

// A failure that cannot be repeated is known only by the operators that all its cases have.
Pin pin_of_operators(Arena *arena, const Traits *common, const Pin *earlier, Verdict verdict);
// The first of the pin's operators that is not among them, or NULL.
const char *pin_missing_operator(Arena *arena, const Pin *pin, const Traits *common);

#endif
