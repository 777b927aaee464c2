// Python numbers that a program reads from tensors. The parser takes each for an integer, but it
// has the kind of its tensor; and a float may be inexact.
#ifndef EDGEWISE_INTERPRETER_ITEMS_H
#define EDGEWISE_INTERPRETER_ITEMS_H

#include "oracles/interpreter/call.h"

// `view.item()`.
Value item_of(Machine *machine, const View *view);
// Makes a call of the program by `apply`. It rejects another number where an integer is needed,
// and the result accepts what any value of an inexact argument gives.
Value items_apply(Call *call, Value (*apply)(Call *call));

#endif
