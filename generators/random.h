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
uint64_t random_next(Random *random);
// From 0 to count - 1.
int random_below(Random *random, int count);
// Both ends included.
int64_t random_between(Random *random, int64_t low, int64_t high);
bool random_percent(Random *random, int percent);
// An index into `weights`, or -1 if they are all 0.
int random_weighted(Random *random, const int *weights, int count);

#define RANDOM_PICK(random, array)                                                                 \
    ((array)[random_below(random, (int)(sizeof(array) / sizeof((array)[0])))])

#endif
