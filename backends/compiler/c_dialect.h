// How C spells the functions of terms, and the helpers that it needs for them.
#ifndef EDGEWISE_C_DIALECT_H
#define EDGEWISE_C_DIALECT_H

#include "backends/compiler/function.h"
#include "corpus/case/dtype.h"
#include "corpus/case/text.h"

// A set of helpers, a bit for each.
typedef uint32_t Helpers;

// The spelling of a function over arguments of `type`, with @0, @1 and @2 for them, or NULL if
// there is none. Adds what it calls to `used`.
const char *c_dialect_function(Function function, DType type, Helpers *used);
void c_dialect_number(Text *text, DType type, double value, Helpers *used);
// The types and declarations that a program starts with.
void c_dialect_prelude(Text *text, Helpers used);

const char *c_dialect_type(DType type);
// The member of the unions Buffer and Scalar that serves a dtype.
const char *c_dialect_member(DType dtype);

#endif
