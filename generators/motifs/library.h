// Which motif a case gets: one of corpus/motifs/, which are built in, or one of the user's.
#ifndef EDGEWISE_MOTIFS_LIBRARY_H
#define EDGEWISE_MOTIFS_LIBRARY_H

#include "generators/motifs/motif.h"
#include "generators/options.h"

// They are read when first asked for.
const MotifList *motifs_built_in(void);

// The motif at `place`, from 0 to below 1, in a row where each takes up room by its weight. The
// user's take up half of the row, or all of it if the options draw no others.
const Motif *motif_at(const GeneratorOptions *options, double place);
// Each in turn, whatever its weight.
const Motif *motif_numbered(const GeneratorOptions *options, uint64_t number);

#endif
