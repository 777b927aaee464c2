// The cases that one was compiled together with, which its file keeps under "pack".
#ifndef EDGEWISE_EXEC_COMPANIONS_H
#define EDGEWISE_EXEC_COMPANIONS_H

#include "corpus/case/case.h"

// Replaces those that the case had. With a count of 0, it has none.
void companions_attach(Arena *arena, Case *subject, const Case *companions, int count);
bool companions_exist(const Case *subject);
// Fails unless each is a valid case.
bool companions_read(Arena *arena, const Case *subject, Case **companions, int *count,
                     Diagnostic *diagnostic);

#endif
