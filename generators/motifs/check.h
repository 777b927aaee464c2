// Tells a user why a motif would never come up, before any case is generated.
#ifndef EDGEWISE_MOTIFS_CHECK_H
#define EDGEWISE_MOTIFS_CHECK_H

#include "generators/motifs/motif.h"
#include "generators/options.h"

// Each choice of the body must parse, and the motif must be grafted for some sizes. The diagnostic
// names the file, the line and the cause.
bool motif_check(const Motif *motif, Diagnostic *diagnostic);
// Whether it can be grafted under these options.
bool motif_fits(const Motif *motif, const GeneratorOptions *options);

#endif
