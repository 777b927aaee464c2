// Finds a name among many without a scan, so that a file full of names stays quick to read.
#ifndef EDGEWISE_NAME_INDEX_H
#define EDGEWISE_NAME_INDEX_H

#include "corpus/case/arena.h"

typedef struct {
    const char *name;
    int position;
} IndexedName;

// Push the entries, then sort them once.
typedef struct {
    int count;
    IndexedName *entries;
} NameIndex;

void name_index_push(Arena *arena, NameIndex *index, const char *name, int position);
void name_index_sort(NameIndex *index);

// The position of an entry with that name, always the same one; -1 if there is none.
int name_index_find(const NameIndex *index, const char *name);

// A name that was pushed twice, or NULL.
const char *name_index_repeated(const NameIndex *index);

#endif
