// What the tape keeps of a call, for its derivatives and to see what PyTorch would miss.
#ifndef EDGEWISE_LIBRARY_TAPE_KEPT_H
#define EDGEWISE_LIBRARY_TAPE_KEPT_H

#include "corpus/library/taped_call.h"

// Copies a tensor, or those in a list.
Datum kept_copy(Tape *tape, Datum datum);
// The backward pass is to refuse a tensor that has been written since now.
void kept_watch(TapedCall *taped, Datum datum, bool is_sure);
// Keeps what the derivatives ask for, either of the operands or of the result.
void kept_take(TapedCall *taped, bool of_result);
// `which` is the position of the history's tensor in the call's tuple.
void kept_fill_edges(const TapedCall *taped, History *history, int which);
// Runs the operator's `before_gradient_of_` function, if it has one.
void kept_run_check(const TapedCall *taped);

#endif
