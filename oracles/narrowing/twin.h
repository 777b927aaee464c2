// The same case in 32-bit types: if a backend refuses that too, 64 bits are not the cause.
#ifndef EDGEWISE_NARROWING_TWIN_H
#define EDGEWISE_NARROWING_TWIN_H

#include "corpus/case/case.h"

typedef enum {
    TWIN_NEEDLESS,   // the program uses no float64, and states no integer beyond int32
    TWIN_IMPOSSIBLE, // it is no valid program without them
    TWIN_MADE,
} Twinning;

// The twin is valid, and conclusive if that can be had. It has inputs only.
Twinning twin_make(Arena *arena, const Case *subject, Case *twin);

#endif
