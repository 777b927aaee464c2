// The functions on floats that C text calls: those of libm, and those that the text itself defines.
// Each has a twin for float32, whose name ends in "f".
#ifndef EDGEWISE_C_MATH_H
#define EDGEWISE_C_MATH_H

#include "backends/compiler/function.h"
#include "corpus/case/text.h"

// A set of them: for float64, and for float32.
typedef struct {
    bool has[2][FUNCTION_COUNT];
} MathSet;

// For a function that a language lets be less accurate than docs/floats.md does. The body is over
// `x` and `y`, with @T for their type, and calls only the language's own, overloaded functions.
typedef struct {
    const char *name, *body;
} MathReplacement;

// Adds each function that stands before an "@f(" in the pattern, and all that those call.
void c_math_use(MathSet *used, const char *pattern, bool single);
// The definitions of the text's own, each after `qualifier`.
void c_math_define(Text *text, const MathSet *used, const char *qualifier);
// If the function is used, makes its name mean the replacement, and takes it out of the set.
void c_math_replace(Text *text, MathSet *used, const MathReplacement *replacement,
                    const char *qualifier);
// For a compiler that has no built-in mathematics. Each declaration begins with `extern`.
void c_math_declare(Text *text, const MathSet *used);
// For one whose mathematics is overloaded, and has no names that end in "f".
void c_math_alias(Text *text, const MathSet *used);
// The function of libm that may be declared by this name, or NULL.
const void *c_math_address(const char *name, size_t length);

#endif
