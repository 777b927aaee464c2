// A hash table from strings to non-negative integers. Start with `NameTable table = {arena}`.
#ifndef EDGEWISE_NAME_TABLE_H
#define EDGEWISE_NAME_TABLE_H

#include "corpus/case/arena.h"

typedef struct NameEntry NameEntry;

typedef struct {
    Arena *arena;
    NameEntry *entries;
    size_t count, capacity;
} NameTable;

// -1 if the name is absent.
int name_table_get(const NameTable *table, const char *name);
// The name must outlive the table.
void name_table_set(NameTable *table, const char *name, int value);

#endif
