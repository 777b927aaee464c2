// Buffers for generated code, which AddressSanitizer cannot see into. A buffer lies flush against
// an inaccessible page on one side, has a canary on the other, and starts out as poison.
#ifndef EDGEWISE_POOL_H
#define EDGEWISE_POOL_H

#include <stdbool.h>
#include <stddef.h>

enum {
    POOL_CLASSES = 9, // slabs of 1, 2, 4... pages are kept for reuse
    // A guarded slab costs two of the 65,530 mappings that Linux allows a process by default.
    // Buffers beyond this many have canaries only.
    POOL_MAX_GUARDED = 8192,
};

typedef struct Slab Slab;

// A zeroed Pool is empty and ready.
typedef struct {
    Slab *spare[POOL_CLASSES];
    int spare_count[POOL_CLASSES];
    int guarded_count;
} Pool;

typedef enum { GUARD_ABOVE, GUARD_BELOW } GuardSide;

typedef struct {
    unsigned char *bytes; // NULL where nothing is held
    size_t size;
    unsigned char poison;
    Slab *slab;
} Lease;

// Running out of memory aborts.
Lease pool_take(Pool *pool, size_t size, GuardSide side, unsigned char poison);
// False if a canary was overwritten.
bool pool_give_back(Pool *pool, Lease *lease);
// Every lease has been given back.
void pool_free(Pool *pool);

bool pool_is_poison(const unsigned char *bytes, size_t size, unsigned char poison);

#endif
