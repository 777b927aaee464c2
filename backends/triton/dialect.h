// How Triton spells the functions of terms in a kernel, and NumPy those that the host computes.
// A pattern has @0, @1 and @2 for its arguments, and #1 for one that may be a bare Python integer.
#ifndef EDGEWISE_TRITON_DIALECT_H
#define EDGEWISE_TRITON_DIALECT_H

#include "backends/compiler/term.h"
#include "corpus/case/text.h"

// A set of the functions that a text must define.
typedef unsigned TritonHelpers;

// Both give a value of the term's type, except that a comparison in a kernel gives an int1.
// Selection and conversion are left to the caller.
const char *triton_in_kernel(const Term *application, TritonHelpers *used);
const char *triton_on_host(const Term *application, TritonHelpers *used);
// The greatest of a block of integers, as a scalar.
const char *triton_highest(TritonHelpers *used);
// Whether a function was asked for that has no spelling. The text is then of no use.
bool triton_lacks_function(TritonHelpers used);
void triton_define_helpers(Text *text, TritonHelpers used);

// The pattern with its arguments, and `bare` for #1.
const char *triton_fill(Arena *arena, const char *pattern, const char *const *arguments,
                        const char *bare);
// The bits of a float constant as a float64. Neither Python nor Triton has literals for them all.
int64_t triton_bits(const Term *constant);
bool triton_has_literal(const Term *constant);
const char *triton_literal(Arena *arena, const Term *constant);

#endif
