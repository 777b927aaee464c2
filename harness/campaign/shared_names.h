// Gives names numbers, from 0 up, in memory that processes share. It takes no lock. Zeroed, it is
// empty; most of it is never touched.
#ifndef EDGEWISE_CAMPAIGN_SHARED_NAMES_H
#define EDGEWISE_CAMPAIGN_SHARED_NAMES_H

#include <stdatomic.h>
#include <stdint.h>

enum { MOST_SHARED_NAMES = 1 << 17, SHARED_NAME_BYTES = 48 * MOST_SHARED_NAMES, NO_NAME = -1 };

typedef struct {
    _Atomic uint32_t count, used_bytes;
    _Atomic int slots[2 * MOST_SHARED_NAMES]; // a name's number plus one
    struct {
        uint64_t hash;
        _Atomic uint32_t start; // 0 unless the name is whole
    } names[MOST_SHARED_NAMES];
    char bytes[SHARED_NAME_BYTES];
} SharedNames;

// A name is known by its text_hash alone. These give NO_NAME if it is absent, or finds no room.
int shared_names_find(const SharedNames *names, uint64_t hash);
int shared_names_add(SharedNames *names, const char *name, uint64_t hash);

int shared_names_count(const SharedNames *names);
// "" for a number below the count that has no name, as after a race.
const char *shared_names_text(const SharedNames *names, int number);

#endif
