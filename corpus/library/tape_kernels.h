// A composite that is differentiated by its body, although PyTorch has a kernel for it. What that
// keeps is not known exactly, so all that it may keep is watched.
#ifndef EDGEWISE_LIBRARY_TAPE_KERNELS_H
#define EDGEWISE_LIBRARY_TAPE_KERNELS_H

#include "corpus/library/taped_call.h"

void tape_kernel_begin(TapedCall *taped);
// After the body, but before a result in place counts as written.
void tape_kernel_watch_operands(TapedCall *taped);
void tape_kernel_end(TapedCall *taped, Datum result);

#endif
