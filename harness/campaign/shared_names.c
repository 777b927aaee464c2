#include "harness/campaign/shared_names.h"

#include <string.h>

enum { SLOT_COUNT = 2 * MOST_SHARED_NAMES };

// The slot that has the name, or the empty one where it belongs. `number` gets what it held.
static uint32_t slot_for(const SharedNames *names, uint64_t hash, int *number) {
    uint32_t slot = (uint32_t)(hash ^ hash >> 32) % SLOT_COUNT;
    while ((*number = names->slots[slot] - 1) != NO_NAME && names->names[*number].hash != hash)
        slot = (slot + 1) % SLOT_COUNT;
    return slot;
}

int shared_names_find(const SharedNames *names, uint64_t hash) {
    int number;
    slot_for(names, hash, &number);
    return number;
}

// Another process may have added the name meanwhile, and then its number holds.
static int publish(SharedNames *names, int own, uint32_t start) {
    for (;;) {
        int number, empty = 0;
        uint32_t slot = slot_for(names, names->names[own].hash, &number);
        if (number != NO_NAME)
            return number;
        if (atomic_compare_exchange_strong(&names->slots[slot], &empty, own + 1)) {
            names->names[own].start = start;
            return own;
        }
    }
}

int shared_names_add(SharedNames *names, const char *name, uint64_t hash) {
    int number = shared_names_find(names, hash);
    if (number != NO_NAME)
        return number;
    size_t size = strlen(name) + 1;
    if (names->count >= MOST_SHARED_NAMES || names->used_bytes + size >= SHARED_NAME_BYTES)
        return NO_NAME;
    uint32_t own = atomic_fetch_add(&names->count, 1);
    uint32_t start = 1 + atomic_fetch_add(&names->used_bytes, (uint32_t)size);
    if (own >= MOST_SHARED_NAMES || start + size > SHARED_NAME_BYTES)
        return NO_NAME;
    memcpy(names->bytes + start, name, size);
    names->names[own].hash = hash;
    return publish(names, (int)own, start);
}

int shared_names_count(const SharedNames *names) {
    uint32_t count = names->count;
    return count < MOST_SHARED_NAMES ? (int)count : MOST_SHARED_NAMES;
}

const char *shared_names_text(const SharedNames *names, int number) {
    return names->bytes + names->names[number].start;
}
