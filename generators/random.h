// A seeded generator (SplitMix64) that gives the same numbers on every machine.
#ifndef EDGEWISE_RANDOM_H
#define EDGEWISE_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

// Different streams of one seed are unrelated.
Random random_seeded(uint64_t seed, uint64_t stream);

static inline uint64_t random_next(Random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

// From 0 to count - 1.
static inline int random_below(Random *random, int count) {
    return (int)((random_next(random) >> 32) * (uint64_t)count >> 32);
}

// From 0 to below 1.
static inline double random_fraction(Random *random) {
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

// Both ends included.
int64_t random_between(Random *random, int64_t low, int64_t high);

static inline bool random_percent(Random *random, int percent) {
    return random_below(random, 100) < percent;
}

// An index into `weights`, or -1 if they are all 0.
int random_weighted(Random *random, const int *weights, int count);

#define RANDOM_PICK(random, array)                                                                 \
    ((array)[random_below(random, (int)(sizeof(array) / sizeof((array)[0])))])

#endif
