// The excuse of a backend that computes 64-bit types in 32 bits. It holds only where it explains
// the failure, and never for a crash or a hang.
#ifndef EDGEWISE_EXEC_NARROWING_H
#define EDGEWISE_EXEC_NARROWING_H

#include "harness/exec/sandbox.h"

extern const Outcome NARROWING_EXCUSED;

// Where `outcome` is an error on `subject`, runs the same case in 32-bit types. Unless that fails
// in the same way, the outcome becomes NARROWING_EXCUSED. Fails as sandbox_execute does.
bool narrowing_excuse_error(Sandbox *sandbox, Arena *arena, const Case *subject, Outcome *outcome,
                            Diagnostic *diagnostic);

#endif
