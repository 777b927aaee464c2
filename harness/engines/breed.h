// The mutator, from bytes to bytes, as both engines call it.
#ifndef EDGEWISE_ENGINES_BREED_H
#define EDGEWISE_ENGINES_BREED_H

#include "harness/engines/engine_channel.h"

typedef struct {
    const void *start;
    size_t length;
} Bytes;

// Start with a zeroed one.
typedef struct {
    EngineChannel *channel; // NULL outside a campaign
    Arena arena;
} Breeder;

// A case file of at most `room` bytes, which lasts until the next call; empty if none was found.
// Where the parent or the donor is no case, a generated one takes its place.
Bytes breed(Breeder *breeder, Bytes parent, Bytes donor, size_t room, uint64_t seed);

#endif
