// --motifs: the user's own motifs.
#ifndef EDGEWISE_CLI_MOTIF_FILES_H
#define EDGEWISE_CLI_MOTIF_FILES_H

#include "generators/motifs/motif.h"
#include "generators/options.h"

// A folder stands for the *.motifs and the case files in it. Refuses motifs that can never be
// grafted, naming the first few. Without any path, `list` stays as it is.
bool motif_files_load(Arena *arena, const Lines *paths, const MotifList **list,
                      Diagnostic *diagnostic);

// Fails if the options rule out every one of them.
bool motif_files_fit(const GeneratorOptions *options, Diagnostic *diagnostic);

#endif
