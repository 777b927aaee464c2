// What a finding keeps for its readers beyond the case: the wrong tensor, and a script. The report
// shows them on machines that cannot run the backend.
#ifndef EDGEWISE_TRIAGE_EVIDENCE_H
#define EDGEWISE_TRIAGE_EVIDENCE_H

#include "harness/exec/observe.h"
#include "reports/finding.h"

// Of the first run that is wrong, or NULL.
const Contrast *evidence_contrast(Arena *arena, const CheckedCase *checked,
                                  const Execution *execution);

// Leaves it in the folder of a reproducer, whose script then asserts on that tensor.
bool evidence_leave_difference(Arena *arena, const Contrast *contrast, const char *folder,
                               Diagnostic *diagnostic);

// Adds what the finding lacks, as far as it can be had. Returns whether it added anything.
bool evidence_add(Arena *arena, Sandbox *sandbox, const Case *subject, Finding *finding);

#endif
