// The form in which the mutator takes a program: one tensor call to a statement.
#ifndef EDGEWISE_MUTATE_FLATTEN_H
#define EDGEWISE_MUTATE_FLATTEN_H

#include "corpus/case/program.h"

// Every tensor operand and every output is a variable, and a write binds none. Only the target of
// `t[i] += v` stays a call. The result has no names.
Program program_flattened(Arena *arena, const Program *program);

#endif
