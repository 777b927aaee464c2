// Names that the user types, checked against those that exist.
#ifndef EDGEWISE_SUPPORT_NAMES_H
#define EDGEWISE_SUPPORT_NAMES_H

#include "corpus/case/diagnostic.h"

// Unless `name` is among `names`, fails with "unknown KIND 'NAME'" and the nearest, or all of them.
bool name_check(const char *kind, const char *name, const char *const *names, int count,
                Diagnostic *diagnostic);

#endif
