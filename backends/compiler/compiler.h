// The included compiler, as the rest of edgewise sees it: docs/compiler.md.
#ifndef EDGEWISE_COMPILER_H
#define EDGEWISE_COMPILER_H

#include "corpus/case/case.h"

// What a valid case compiles to. `form` is "ir" or "c", and `fault` may be NULL. NULL on failure.
const char *compiler_show(Arena *arena, const Case *subject, const char *form, const char *fault,
                          Diagnostic *diagnostic);

#endif
