// What a case is to hold beside its ordinary steps: motifs, a certain composite, large tensors.
// That is decided once, before any try, so that what is hard to fit does not become rare.
#ifndef EDGEWISE_GENERATE_OUTLINE_H
#define EDGEWISE_GENERATE_OUTLINE_H

#include "generators/generate/builder.h"
#include "generators/motifs/motif.h"

enum { LONGEST_CHAIN = 3 };

typedef struct {
    int motif_count;
    const Motif *motifs[LONGEST_CHAIN];
    int composite;    // or NO_OP
    int64_t elements; // of a large tensor, or 0
    int required;     // an operator, or NO_OP
} Outline;

// Neighbouring indices get motifs and composites that lie far apart in their lists, so that a few
// hundred cases meet nearly all of them.
Outline outline_draw(Random *random, const GeneratorOptions *options, uint64_t seed,
                     uint64_t index);

// Adds all the steps of the case. False if it lacks what the outline asks for.
bool outline_follow(Builder *builder, const Outline *outline);

#endif
