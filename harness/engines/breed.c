#include "harness/engines/breed.h"

#include <string.h>

#include "corpus/case/case_file.h"
#include "generators/mutate.h"

// Mutants stay near what the corpus has; a fresh case brings another mix of operators and sizes.
enum { FRESH_PERCENT = 15, TRIES = 12 };

typedef struct {
    Arena *arena;
    Random random;
    const GeneratorOptions *options;
} Nursery;

static bool generate(Nursery *nursery, Generated *generated) {
    Diagnostic unused;
    return generate_case(nursery->arena, nursery->options, random_next(&nursery->random), 0,
                         generated, &unused);
}

static bool read_case(Nursery *nursery, Bytes bytes, Case *subject) {
    Diagnostic unused;
    return bytes.length > 0 &&
           case_decode(nursery->arena, bytes.start, bytes.length, subject, &unused);
}

static bool mutate(Nursery *nursery, const Case *parent, Bytes donor_bytes, Generated *mutant) {
    Mutation mutation = mutation_draw(&nursery->random);
    Generated donor;
    bool has_donor = mutation == MUTATION_SPLICE &&
                     (read_case(nursery, donor_bytes, &donor.subject) || generate(nursery, &donor));
    Lineage lineage = {parent, has_donor ? &donor.subject : NULL, nursery->options};
    return mutate_case(nursery->arena, &nursery->random, &lineage, mutation, mutant);
}

// The target works the outputs out again, so they would only cost time and room.
static Bytes write_case(Arena *arena, Case *subject) {
    for (int run = 0; run < subject->run_count; run++)
        subject->runs[run] = run_without_results(&subject->runs[run]);
    const char *file = case_encode(arena, subject);
    return (Bytes){file, strlen(file)};
}

Bytes breed(Breeder *breeder, Bytes parent_bytes, Bytes donor, size_t room, uint64_t seed) {
    static const GeneratorOptions EVERYTHING;
    EngineChannel *channel = breeder->channel;
    Nursery nursery = {&breeder->arena, random_seeded(seed, channel ? channel->salt++ : 0),
                       channel ? &channel->options : &EVERYTHING};
    arena_reset(nursery.arena);
    Case parent;
    bool has_parent = !random_percent(&nursery.random, FRESH_PERCENT) &&
                      read_case(&nursery, parent_bytes, &parent);
    for (int tries = 0; tries < TRIES; tries++) {
        Generated child;
        if (has_parent && tries < TRIES / 2 ? !mutate(&nursery, &parent, donor, &child)
                                            : !generate(&nursery, &child))
            continue;
        Bytes file = write_case(nursery.arena, &child.subject);
        if (file.length <= room && file.length <= LONGEST_INPUT)
            return file;
    }
    return (Bytes){"", 0};
}
