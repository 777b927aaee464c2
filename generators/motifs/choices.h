// `one_of(a, b, ...)` in a motif's body, which is replaced as text before the body is parsed.
#ifndef EDGEWISE_MOTIFS_CHOICES_H
#define EDGEWISE_MOTIFS_CHOICES_H

#include "corpus/case/arena.h"
#include "generators/random.h"

typedef struct {
    Random *random; // if NULL, `turn` decides
    int turn;       // counts through the choices of every one_of, nested ones too
    int turns;      // is raised to how many turns that takes
} Chooser;

// NULL, and a diagnostic, if a one_of is malformed.
const char *choices_made(Arena *arena, const char *line, Chooser *chooser, Diagnostic *diagnostic);

#endif
