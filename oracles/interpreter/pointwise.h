// What each arithmetic and logic operator does to one element of each operand.
#ifndef EDGEWISE_POINTWISE_H
#define EDGEWISE_POINTWISE_H

#include "oracles/interpreter/element.h"

typedef struct {
    Machine *machine;
    OpId op;     // OP_DIV truncates here; true division is `true_division`
    DType dtype; // of the operands, after promotion
    bool true_division;
    bool has_alpha; // the third operand scales the second
    bool scalar_exponent;
    int64_t decimals;
    bool is_term; // of a product of matrices
} Pointwise;

// Whether the operator gives bool, whatever it is computed in.
bool pointwise_gives_bool(OpId op);
Element pointwise_apply(const Pointwise *how, const Element *operands);

// The order of two floats, neither NaN; gives up if their intervals leave `op` open.
bool real_compare(Machine *machine, OpId op, Real a, Real b);

#endif
