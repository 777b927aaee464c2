// Grafts a motif into a case under construction.
#ifndef EDGEWISE_MOTIFS_INSERT_H
#define EDGEWISE_MOTIFS_INSERT_H

#include "generators/motifs/motif.h"
#include "generators/mutate/near_miss.h"

typedef struct {
    const Motif *motif;
    Miss miss;
    int fed;          // how often, in percent, a tensor of the graph feeds it
    int computed;     // how often, failing that, an ordinary operator comes before it
    bool dynamic;     // some size is, if one can be
    int64_t elements; // of its largest operand, roughly; 0 leaves them few
    int tries;
} Insertion;

// The most elements that a result may have, where the largest operand has that many.
int64_t motif_room(int64_t largest);

// Whether the options allow the operators of one of a few draws of its choices. This is far
// cheaper than to find that out by inserting it.
bool motif_is_admitted(const GeneratorOptions *options, Random *random, const Insertion *wanted);

// False if no try succeeds; nothing has then been added.
bool motif_insert(Builder *builder, const Insertion *insertion);

#endif
