#include "generators/random.h"

Random random_seeded(uint64_t seed, uint64_t stream) {
    Random mixer = {seed};
    mixer.state = random_next(&mixer) ^ stream;
    return (Random){random_next(&mixer)};
}

int64_t random_between(Random *random, int64_t low, int64_t high) {
    uint64_t span = (uint64_t)high - (uint64_t)low + 1, bits = random_next(random);
    return (int64_t)((uint64_t)low + (span ? bits % span : bits));
}

int random_weighted(Random *random, const int *weights, int count) {
    int total = 0;
    for (int i = 0; i < count; i++)
        total += weights[i];
    int rest = random_below(random, total);
    for (int i = 0; i < count; i++) {
        if (rest < weights[i])
            return i;
        rest -= weights[i];
    }
    return -1;
}
