// The operators and edges of a case, coarse enough that the spellings of one bug share them.
#ifndef EDGEWISE_TRAITS_H
#define EDGEWISE_TRAITS_H

#include "corpus/case/case.h"

// Plain data: it may be copied, and shared between processes. Zeroed, it is within all others.
typedef struct {
    bool ops[MAX_OPS];
    unsigned edges;   // bit 1 << Edge
    bool needs_dtype; // of a reduced case: float32 would not do
    DType dtype;
} Traits;

// All that a valid case has.
Traits traits_present(Arena *arena, const Case *subject);
// What a reduced case cannot do without: a part of what it has.
Traits traits_essential(Arena *arena, const Case *reduced);

// The dtype that the case computes on: float32 where it has that, and that of masks and positions
// only where it has no other.
DType traits_data_dtype(const Program *program);

// By operators and edges.
bool traits_within(const Traits *part, const Traits *whole);
// "cumsum, flip (empty, bool)"
const char *traits_text(Arena *arena, const Traits *traits);

#endif
