// Applies an operator to arguments that have been evaluated: a primitive by its evaluator, and a
// composite by running its body with the reference as its host.
#ifndef EDGEWISE_INTERPRETER_OPERATOR_H
#define EDGEWISE_INTERPRETER_OPERATOR_H

#include "oracles/interpreter/call.h"

// A tuple comes whole.
Value operator_apply(Call *call);

#endif
