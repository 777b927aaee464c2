// Files of motifs. Their headers are parsed here, and a body only when it is grafted.
#ifndef EDGEWISE_MOTIFS_READ_H
#define EDGEWISE_MOTIFS_READ_H

#include "generators/motifs/motif.h"

// Both append to `list`. A diagnostic starts with the file, and the line if there is one.
bool motifs_parse(Arena *arena, const char *file, const char *text, MotifList *list,
                  Diagnostic *diagnostic);
// The file holds motifs, or one case.
bool motifs_load(Arena *arena, const char *path, MotifList *list, Diagnostic *diagnostic);

#endif
