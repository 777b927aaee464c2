// The operators and edges of a case, coarse enough that the spellings of one bug share them.
#ifndef EDGEWISE_TRAITS_H
#define EDGEWISE_TRAITS_H

#include "corpus/case/case.h"

// Plain data: it may be copied, and shared between processes. Zeroed, it is within all others.
typedef struct {
    bool ops[OP_COUNT];
    unsigned edges; // bit 1 << Edge
} Traits;

// All that a valid case has.
Traits traits_present(Arena *arena, const Case *subject);
// What a reduced case cannot do without: a part of what it has.
Traits traits_essential(Arena *arena, const Case *reduced);

bool traits_within(const Traits *part, const Traits *whole);
// "cumsum, flip (empty, bool)"
const char *traits_text(Arena *arena, const Traits *traits);

#endif
