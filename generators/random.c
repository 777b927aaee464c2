#include "generators/random.h"

uint64_t random_next(Random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

Random random_seeded(uint64_t seed, uint64_t stream) {
    Random mixer = {seed};
    mixer.state = random_next(&mixer) ^ stream;
    return (Random){random_next(&mixer)};
}

int random_below(Random *random, int count) {
    return (int)((random_next(random) >> 32) * (uint64_t)count >> 32);
}

int64_t random_between(Random *random, int64_t low, int64_t high) {
    uint64_t span = (uint64_t)high - (uint64_t)low + 1, bits = random_next(random);
    return (int64_t)((uint64_t)low + (span ? bits % span : bits));
}

bool random_percent(Random *random, int percent) {
    return random_below(random, 100) < percent;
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
