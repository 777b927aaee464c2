// Vendors' libraries are loaded at run time, so that one binary works with or without them.
#ifndef EDGEWISE_LIBRARY_H
#define EDGEWISE_LIBRARY_H

#include <stddef.h>

#include "corpus/case/diagnostic.h"

typedef struct {
    const char *name;
    size_t offset; // of its pointer, in the caller's table of functions
} LibrarySymbol;

#define LIBRARY_SYMBOL(Table, name)                                                                \
    { #name, offsetof(Table, name) }

// Loads the first of `paths` that loads, for good, and fills in the table. Both lists end with
// NULL.
bool library_load(const char *const *paths, const LibrarySymbol *symbols, void *table,
                  Diagnostic *diagnostic);

#endif
