// A folder for a session's files, inside the user's cache folder. Folders are numbered and reused,
// so what a killed process leaves behind is cleared by the next.
#ifndef EDGEWISE_SCRATCH_H
#define EDGEWISE_SCRATCH_H

#include "corpus/case/arena.h"

typedef struct {
    const char *path; // NULL while none is held
    int lock;
} Scratch;

// An empty folder that no other process has.
bool scratch_take(Arena *arena, Scratch *scratch, Diagnostic *diagnostic);
void scratch_give_back(Scratch *scratch);

#endif
