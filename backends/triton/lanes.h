// Prints terms as Triton. A block of threads is one program, and a thread is a lane of its vectors.
// No lane can branch, so a mask says which of them are at work.
#ifndef EDGEWISE_TRITON_LANES_H
#define EDGEWISE_TRITON_LANES_H

#include "backends/compiler/loops.h"
#include "backends/triton/dialect.h"

// Text that holds no operator outside brackets.
typedef struct {
    const Term *term;
    const char *text;
    bool is_flag; // an int1, where the term is an int64
} LaneValue;

// Start with `Lanes lanes = {text, loops, helpers}`.
typedef struct {
    Text *text;
    const Loops *loops;
    TritonHelpers *helpers;
    int depth, name_count;
    const char *mask; // NULL where every lane is at work
    int known_count;
    LaneValue *known; // worked out for this line, under this mask or a wider one
} Lanes;

void lanes_line(Lanes *lanes, const char *format, ...) PRINTF_LIKE(2, 3);
// Gives an expression a new name, which it returns.
const char *lanes_define(Lanes *lanes, const char *format, ...) PRINTF_LIKE(2, 3);
// A Python number or a scalar, in every lane.
const char *lanes_spread(const Lanes *lanes, const char *scalar, DType type);
const char *lanes_mask(const Lanes *lanes);
// Leaves only those lanes at work for which an int1 is set.
void lanes_narrow(Lanes *lanes, const char *flag);

// The term in its own type, and whether it is other than 0. Both print the lines that it takes.
const char *lanes_value(Lanes *lanes, const Term *term);
const char *lanes_flag(Lanes *lanes, const Term *term);
// Has `text` stand for the term until the line ends.
void lanes_assume(Lanes *lanes, const Term *term, const char *text);

// Of a load: the dtype in which it is moved, its buffer as a pointer to a dtype, and its addresses.
DType lanes_moved_as(const Term *load);
const char *lanes_pointer(const Lanes *lanes, const Term *load, DType dtype);
const char *lanes_address(Lanes *lanes, const Term *load);
// "tl.int1" for bool.
const char *lanes_type(const Lanes *lanes, DType dtype);

#endif
