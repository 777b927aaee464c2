// Runs a program one statement at a time. Start with `Machine machine = {arena}`.
// After any status but STATUS_OK, `machine->message` gives the cause.
#ifndef EDGEWISE_INTERPRETER_H
#define EDGEWISE_INTERPRETER_H

#include "oracles/interpreter/view.h"

Status interpreter_bind_input(Machine *machine, const Input *input, const Tensor *tensor);
// `result` may be NULL.
Status interpreter_execute(Machine *machine, const Statement *statement, Value *result);
// The present contents of a view, which may themselves have no right answer.
Status interpreter_read(Machine *machine, const View *view, Expected *contents);
// Also true if that is not known.
bool interpreter_needs_gradient(Machine *machine, const View *view);

#endif
