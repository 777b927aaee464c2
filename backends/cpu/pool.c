// The pool of guarded buffers. Mapping a slab costs far more than running a small program, so
// slabs are reused.
#include "backends/cpu/pool.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "corpus/case/diagnostic.h"

enum { CANARY_BYTES = 64, MAX_SPARE_SLABS = 64 };

struct Slab {
    unsigned char *start, *end;
    bool guarded;
    int size_class; // POOL_CLASSES if it is not to be kept
    Slab *next;
};

static size_t page_size(void) {
    return (size_t)getpagesize();
}

static unsigned char *map_guarded(size_t size) {
    size_t page = page_size();
    unsigned char *map = mmap(NULL, size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (map == MAP_FAILED || mprotect(map + page, size, PROT_READ | PROT_WRITE) != 0)
        return NULL;
    return map + page;
}

static Slab *slab_new(Pool *pool, size_t size, int size_class) {
    size_t page = page_size();
    bool guarded = pool->guarded_count < POOL_MAX_GUARDED;
    if (!guarded)
        size += 2 * (size_t)CANARY_BYTES;
    else
        size = size_class < POOL_CLASSES ? page << size_class : (size + page - 1) / page * page;
    Slab *slab = malloc(sizeof *slab);
    unsigned char *start = guarded ? map_guarded(size) : malloc(size);
    if (!slab || !start)
        bug("out of memory (a buffer of %zu bytes)", size);
    *slab = (Slab){start, start + size, guarded, guarded ? size_class : POOL_CLASSES};
    pool->guarded_count += guarded;
    return slab;
}

static void slab_free(Pool *pool, Slab *slab) {
    if (slab->guarded)
        munmap(slab->start - page_size(), (size_t)(slab->end - slab->start) + 2 * page_size());
    else
        free(slab->start);
    pool->guarded_count -= slab->guarded;
    free(slab);
}

static Slab *pop_spare(Pool *pool, int size_class) {
    Slab *slab = pool->spare[size_class];
    pool->spare[size_class] = slab->next;
    pool->spare_count[size_class]--;
    return slab;
}

static size_t canary_within(ptrdiff_t room) {
    return room < CANARY_BYTES ? (size_t)room : CANARY_BYTES;
}

static size_t canary_below(const Lease *lease) {
    return canary_within(lease->bytes - lease->slab->start);
}

static size_t canary_above(const Lease *lease) {
    return canary_within(lease->slab->end - (lease->bytes + lease->size));
}

Lease pool_take(Pool *pool, size_t size, GuardSide side, unsigned char poison) {
    int size_class = 0;
    for (size_t room = page_size(); size_class < POOL_CLASSES && room < size; room *= 2)
        size_class++;
    bool reuse = size_class < POOL_CLASSES && pool->spare[size_class];
    Slab *slab = reuse ? pop_spare(pool, size_class) : slab_new(pool, size, size_class);
    Lease lease = {side == GUARD_ABOVE ? slab->end - size : slab->start, size, poison, slab};
    if (!slab->guarded)
        lease.bytes = slab->start + CANARY_BYTES;
    size_t below = canary_below(&lease);
    memset(lease.bytes - below, poison, below + size + canary_above(&lease));
    return lease;
}

bool pool_is_poison(const unsigned char *bytes, size_t size, unsigned char poison) {
    return size == 0 || (bytes[0] == poison && memcmp(bytes, bytes + 1, size - 1) == 0);
}

bool pool_give_back(Pool *pool, Lease *lease) {
    size_t below = canary_below(lease);
    bool intact = pool_is_poison(lease->bytes - below, below, lease->poison) &&
                  pool_is_poison(lease->bytes + lease->size, canary_above(lease), lease->poison);
    Slab *slab = lease->slab;
    if (slab->size_class < POOL_CLASSES && pool->spare_count[slab->size_class] < MAX_SPARE_SLABS) {
        slab->next = pool->spare[slab->size_class];
        pool->spare[slab->size_class] = slab;
        pool->spare_count[slab->size_class]++;
    } else {
        slab_free(pool, slab);
    }
    *lease = (Lease){0};
    return intact;
}

void pool_free(Pool *pool) {
    for (int size_class = 0; size_class < POOL_CLASSES; size_class++)
        while (pool->spare[size_class])
            slab_free(pool, pop_spare(pool, size_class));
}
