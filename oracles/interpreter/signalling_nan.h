// Only view(dtype) makes a signalling NaN. A few functions give a number for a quiet NaN, as
// pow(NaN, 0) does; for a signalling one, libm gives NaN and vector code gives the number.
#ifndef EDGEWISE_SIGNALLING_NAN_H
#define EDGEWISE_SIGNALLING_NAN_H

#include "oracles/interpreter/machine.h"

// Gives up if such a function is called on a NaN that may be signalling. A copy may or may not
// make a NaN quiet, so that is any NaN, once a signalling one has been read.
void signalling_nan_check(const Call *call);

#endif
