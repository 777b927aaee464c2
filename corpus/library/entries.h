// From a composite's decorator and signature to its row of the operator table.
#ifndef EDGEWISE_LIBRARY_ENTRIES_H
#define EDGEWISE_LIBRARY_ENTRIES_H

#include "corpus/case/ops.h"
#include "corpus/library/routines.h"

// Returns how many rows it has filled.
int entries_read(OpInfo *rows, int room);

#endif
