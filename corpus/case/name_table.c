#include "corpus/case/name_table.h"

#include <string.h>

#include "corpus/case/text.h"

struct NameEntry {
    const char *name;
    int value;
};

static NameEntry *slot_of(const NameTable *table, const char *name) {
    size_t mask = table->capacity - 1, at = text_hash(name, strlen(name)) & mask;
    while (table->entries[at].name && strcmp(table->entries[at].name, name) != 0)
        at = (at + 1) & mask;
    return &table->entries[at];
}

static void grow(NameTable *table) {
    NameTable old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 32;
    table->entries = ARENA_ARRAY(table->arena, NameEntry, table->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].name)
            *slot_of(table, old.entries[i].name) = old.entries[i];
}

int name_table_get(const NameTable *table, const char *name) {
    const NameEntry *entry = table->capacity ? slot_of(table, name) : NULL;
    return entry && entry->name ? entry->value : -1;
}

void name_table_set(NameTable *table, const char *name, int value) {
    if (2 * table->count >= table->capacity)
        grow(table);
    NameEntry *entry = slot_of(table, name);
    table->count += !entry->name;
    *entry = (NameEntry){name, value};
}
