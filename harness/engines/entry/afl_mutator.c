// The mutator as a library for AFL_CUSTOM_MUTATOR_LIBRARY. AFL++ ships no header for this.
#include <stdlib.h>

#include "generators/random.h"
#include "harness/engines/breed.h"

// Of one queue entry before the next. AFL++'s own several hundred suit cheaper mutations.
enum { MUTANTS_PER_TURN = 24 };

typedef struct {
    Breeder breeder;
    Random random;
} Mutator;

#pragma GCC visibility push(default)
void *afl_custom_init(void *afl, unsigned seed);
unsigned afl_custom_fuzz_count(void *mutator, const uint8_t *bytes, size_t length);
size_t afl_custom_fuzz(void *opened, uint8_t *bytes, size_t length, uint8_t **out, uint8_t *other,
                       size_t other_length, size_t room);
int32_t afl_custom_init_trim(void *mutator, uint8_t *bytes, size_t length);
size_t afl_custom_trim(void *mutator, uint8_t **out);
int32_t afl_custom_post_trim(void *mutator, uint8_t succeeded);
void afl_custom_deinit(void *opened);
#pragma GCC visibility pop

void *afl_custom_init(void *afl, unsigned seed) {
    (void)afl;
    int bell;
    Mutator *mutator = malloc(sizeof *mutator);
    if (mutator)
        *mutator = (Mutator){{engine_channel_attach(&bell)}, random_seeded(seed, 0)};
    return mutator;
}

unsigned afl_custom_fuzz_count(void *mutator, const uint8_t *bytes, size_t length) {
    (void)mutator, (void)bytes, (void)length;
    return MUTANTS_PER_TURN;
}

size_t afl_custom_fuzz(void *opened, uint8_t *bytes, size_t length, uint8_t **out, uint8_t *other,
                       size_t other_length, size_t room) {
    Mutator *mutator = opened;
    Bytes child = breed(&mutator->breeder, (Bytes){bytes, length}, (Bytes){other, other_length},
                        room, random_next(&mutator->random));
    *out = (uint8_t *)child.start;
    return child.length;
}

// Trimming in no steps: cutting bytes from a case only breaks it.
int32_t afl_custom_init_trim(void *mutator, uint8_t *bytes, size_t length) {
    (void)mutator, (void)bytes, (void)length;
    return 0;
}

size_t afl_custom_trim(void *mutator, uint8_t **out) {
    (void)mutator, (void)out;
    return 0;
}

int32_t afl_custom_post_trim(void *mutator, uint8_t succeeded) {
    (void)mutator, (void)succeeded;
    return 0;
}

void afl_custom_deinit(void *opened) {
    Mutator *mutator = opened;
    arena_free(&mutator->breeder.arena);
    free(mutator);
}
