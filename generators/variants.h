// Cases that differ from a given one in one respect, for experiments on a failure. Each function
// fails unless what it makes is valid and conclusive.
#ifndef EDGEWISE_VARIANTS_H
#define EDGEWISE_VARIANTS_H

#include "oracles/reference.h"

typedef struct {
    Case subject;
    Expectation expectation;
} Variant;

// One tensor call to a statement. The functions that take statements need a case in this form.
bool variant_flattened(Arena *arena, const Case *subject, Variant *variant);

// Only the chosen statements, on the values that their operands have in the whole case.
bool variant_isolating(Arena *arena, const Case *flat, const bool *chosen, Variant *variant);
// All but the chosen statements. An input stands for each one's result, and its operands are
// returned, so that nothing else becomes dead code.
bool variant_cutting(Arena *arena, const Case *flat, const bool *chosen, Variant *variant);

// Only returns the input.
bool variant_isolating_input(Arena *arena, const Case *subject, int input, Variant *variant);
// The input is dense, no constant, and passed in as float32. Fails if it is all that already.
bool variant_cutting_input(Arena *arena, const Case *subject, int input, Variant *variant);

bool variant_retyped(Arena *arena, const Case *subject, DType from, DType to, Variant *variant);
typedef struct {
    DType dtype; // of the inputs that get the values, in turn; others repeat their own
    int count;
    const double *values;
    int growth; // added to each size but 0
    int runs;
} Refilling;

bool variant_refilled(Arena *arena, const Case *subject, const Refilling *refilling,
                      Variant *variant);
// Calls `to` wherever the case calls `from`, with the arguments that have the same names.
bool variant_with_operator(Arena *arena, const Case *subject, OpId from, OpId to, Variant *variant);

#endif
