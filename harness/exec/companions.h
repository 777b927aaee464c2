// The cases that one was compiled together with. Its file keeps them under "pack", in order, with
// null in its own place.
#ifndef EDGEWISE_EXEC_COMPANIONS_H
#define EDGEWISE_EXEC_COMPANIONS_H

#include "corpus/case/case.h"

typedef struct {
    int count;
    Case *cases;
    int place; // how many of them came before it
} Companions;

// Replaces those that the case had. With a count of 0, it has none.
void companions_attach(Arena *arena, Case *subject, const Companions *companions);
bool companions_exist(const Case *subject);
// Fails unless each is a valid case.
bool companions_read(Arena *arena, const Case *subject, Companions *companions,
                     Diagnostic *diagnostic);

#endif
