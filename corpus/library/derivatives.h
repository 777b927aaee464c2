// Finds the functions that corpus/operators/derivatives*.ops have for an operator, and what their
// parameters ask for: docs/gradients.md.
#ifndef EDGEWISE_LIBRARY_DERIVATIVES_H
#define EDGEWISE_LIBRARY_DERIVATIVES_H

#include "corpus/case/ops.h"

typedef enum {
    ASKS_GRADIENT, // `grad`
    ASKS_ITEM,     // `item`: the operand's position in its list
    ASKS_WHICH,    // `which`: the result's position in its tuple
    ASKS_IN_PLACE, // `in_place`
    ASKS_SAVED,    // `NAME`: a value that PyTorch keeps too
    ASKS_UNSAVED,  // `unsaved_NAME`
    ASKS_SHAPE,    // `NAME_shape`
    ASKS_DTYPE,    // `NAME_dtype`
    ASKS_DEFAULT,  // a parameter that only another overload has
} Asks;

// NAME is that of a parameter of the operator, or else `result`.
enum { RESULT_SLOT = MAX_PARAMS };

typedef struct {
    Routine *routine; // NULL if there is none
    int count;
    struct {
        Asks asks;
        int slot;
    } params[MAX_PARAMS];
} Derivative;

typedef struct {
    Derivative by_slot[MAX_PARAMS]; // `backward_OP` for the first, and `backward_OP_PARAMETER`
    bool has_any;
    Derivative check; // `before_gradient_of_OP`
} Derivatives;

const Derivatives *derivatives_of(OpId op);

#endif
