// One step of a case: an operator, with whatever its rule adds for the arguments.
#ifndef EDGEWISE_GENERATE_STEP_H
#define EDGEWISE_GENERATE_STEP_H

#include "generators/generate/builder.h"

// Both return false, having added nothing, if no try succeeds.
bool step_add(Builder *builder);
// The call is on `preferred`, which may be NULL, if that suits the operator.
bool step_add_call(Builder *builder, OpId op, const Operand *preferred);
// The same, of an operator that the case draws.
bool step_add_on(Builder *builder, const Operand *preferred);

#endif
