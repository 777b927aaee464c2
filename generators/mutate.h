// The mutator behind the coverage-guided engines: docs/engines.md. It builds its result as the
// generator does, statement by statement on real values, so that is valid and conclusive too.
#ifndef EDGEWISE_MUTATE_H
#define EDGEWISE_MUTATE_H

#include "generators/generate.h"
#include "generators/random.h"

typedef enum {
    MUTATION_INSERT,    // a new statement, whose result later ones may take
    MUTATION_REPLACE,   // a new statement in the place of one
    MUTATION_REMOVE,    // a statement, whose readers take its operand
    MUTATION_SPLICE,    // statements of the donor
    MUTATION_OPERAND,   // another tensor in a call
    MUTATION_BOUND,     // a slice, a position, a dim or another integer
    MUTATION_MASK,      // which elements a mask picks
    MUTATION_SIZE,      // a size of the inputs, wherever it stands
    MUTATION_DTYPE,     // of an input, or in a call
    MUTATION_DATA,      // an input's values
    MUTATION_STORAGE,   // an input's layout, or whether it is a constant
    MUTATION_NEAR_MISS, // one thing that a rewrite ought to check: docs/motifs.md
    MUTATION_MOTIF,     // a motif, which tensors of the case feed
} Mutation;

enum { MUTATION_COUNT = MUTATION_MOTIF + 1 };

// Both need only be well formed: what is invalid in them, or ruled out by the options, is left out.
typedef struct {
    const Case *parent;
    const Case *donor; // only a splice needs one
    const GeneratorOptions *options;
} Lineage;

Mutation mutation_draw(Random *random);

// The mutant has the runs that the options ask for, or else as many as the parent.
// False if a few tries bring no case that differs from the parent.
bool mutate_case(Arena *arena, Random *random, const Lineage *lineage, Mutation mutation,
                 Generated *mutant);

#endif
