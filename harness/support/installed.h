// Finds the files that come with edgewise, in the build folder or once installed.
#ifndef EDGEWISE_SUPPORT_INSTALLED_H
#define EDGEWISE_SUPPORT_INSTALLED_H

#include "corpus/case/arena.h"

// Each is NULL if there is none, with the cure in the diagnostic.
const char *installed_engine_file(Arena *arena, const char *name, Diagnostic *diagnostic);
const char *installed_corpus(Arena *arena, Diagnostic *diagnostic);

// Whether a program of this name is on PATH.
bool installed_program(Arena *arena, const char *name);

#endif
