// The functions of the library that are written in C. common.ops has the others.
#ifndef EDGEWISE_LIBRARY_BUILTINS_H
#define EDGEWISE_LIBRARY_BUILTINS_H

#include "corpus/library/datum.h"

enum { MOST_BUILTIN_ARGUMENTS = 3 };

typedef struct {
    const char *name;                                  // an attribute's begins with a dot
    Datum (*call)(Host *host, const Datum *arguments); // None for those that are omitted
} Builtin;

// NULL if there is none.
const Builtin *builtin_named(const char *name);

#endif
