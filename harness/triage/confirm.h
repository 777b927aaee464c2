// Whether a failure repeats. These fail as those of judge.h do.
#ifndef EDGEWISE_TRIAGE_CONFIRM_H
#define EDGEWISE_TRIAGE_CONFIRM_H

#include "harness/exec/observe.h"

typedef struct {
    int attempts;
    int if_unsteady; // the attempts grow to this number once one does not repeat the failure
    int repeats;     // how many failed the same way
    int passes;
} Confirmation;

// A fresh process may cost seconds, so triage takes more than one only to measure a rate.
#define TRIAGE_CONFIRMATION ((Confirmation){.attempts = 1, .if_unsteady = 5})

// Reruns a case that diverged, each attempt in a fresh child, and labels the outcome flaky unless
// they all fail the same way. Its digest becomes DIGEST_ANY if they are wrong in different ways.
bool confirm_failure(Sandbox *sandbox, Arena *arena, const CheckedCase *checked, Outcome *outcome,
                     Confirmation *confirmation, Diagnostic *diagnostic);

// observe_case; and for a divergence of the backend, one confirmation and its layer.
bool confirm_stored_case(Sandbox *sandbox, Arena *arena, const CheckedCase *checked,
                         Outcome *outcome, Diagnostic *diagnostic);

#endif
