// How the C family spells the functions of terms, and the helpers that it needs for them.
#ifndef EDGEWISE_C_DIALECT_H
#define EDGEWISE_C_DIALECT_H

#include "backends/compiler/c_math.h"
#include "corpus/case/dtype.h"
#include "corpus/case/text.h"

// What a text calls.
typedef struct {
    uint32_t bits; // one for each helper
    MathSet math;
} Helpers;

// The spelling of a function over arguments of `type`, or NULL if there is none: @0, @1 and @2 are
// the arguments, and @f is the "f" that ends the name of a float32 function. Adds what it calls to
// `used`.
const char *c_dialect_function(Function function, DType type, Helpers *used);
// The spelling of an integer function that wraps in any compiler, or NULL if it cannot overflow.
const char *c_dialect_wrapping(Function function);
void c_dialect_number(Text *text, DType type, double value, Helpers *used);

// The definitions of the helpers, each after `qualifier`.
void c_dialect_helpers(Text *text, const Helpers *used, const char *qualifier);

// The type of a term, or of an element as it is stored.
const char *c_dialect_type(DType dtype);
// The member of the host's unions Buffer and Scalar that serves a dtype.
const char *c_dialect_member(DType dtype);

#endif
