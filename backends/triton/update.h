// LINE_UPDATE in Triton: a store that other lanes and programs may be making to the same element.
#ifndef EDGEWISE_TRITON_UPDATE_H
#define EDGEWISE_TRITON_UPDATE_H

#include "backends/triton/lanes.h"

// An update of fewer than 32 bits swaps the aligned word round it, so that must be addressable.
void triton_print_update(Lanes *lanes, const Line *line);

#endif
