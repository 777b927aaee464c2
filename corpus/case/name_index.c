#include "corpus/case/name_index.h"

#include <stdlib.h>
#include <string.h>

static int compare_names(const void *a, const void *b) {
    return strcmp(((const IndexedName *)a)->name, ((const IndexedName *)b)->name);
}

void name_index_push(Arena *arena, NameIndex *index, const char *name, int position) {
    ARENA_PUSH(arena, index->entries, index->count, (IndexedName){name, position});
}

void name_index_sort(NameIndex *index) {
    if (index->count)
        qsort(index->entries, (size_t)index->count, sizeof(IndexedName), compare_names);
}

int name_index_find(const NameIndex *index, const char *name) {
    if (index->count == 0)
        return -1;
    const IndexedName *found = bsearch(&(IndexedName){name}, index->entries, (size_t)index->count,
                                       sizeof(IndexedName), compare_names);
    return found ? found->position : -1;
}

const char *name_index_repeated(const NameIndex *index) {
    for (int i = 1; i < index->count; i++)
        if (compare_names(&index->entries[i - 1], &index->entries[i]) == 0)
            return index->entries[i].name;
    return NULL;
}
