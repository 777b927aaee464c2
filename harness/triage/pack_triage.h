// A failure that a case shows only when it is compiled together with others.
#ifndef EDGEWISE_TRIAGE_PACK_TRIAGE_H
#define EDGEWISE_TRIAGE_PACK_TRIAGE_H

#include "harness/exec/observe.h"

// The case with as few of its companions as show the symptom, as far as there is time to find out.
Case pack_triage_reduce(Sandbox *sandbox, Arena *arena, const CheckedCase *checked,
                        const Outcome *outcome, double deadline);

#endif
