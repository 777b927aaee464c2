// Which of a backend's rewrites some cases have woken, and which they have not: docs/feedback.md.
#ifndef EDGEWISE_REACH_H
#define EDGEWISE_REACH_H

#include "corpus/case/name_table.h"
#include "reports/document.h"

typedef struct {
    const char *name;         // "KIND NAME"
    const char *out_of_scope; // NULL unless the backend lists it; then "", or why no case wakes it
    int64_t cases;            // that have woken it
    const char *example;      // the file of one, or NULL
} Reached;

// Start with `Reach reach = {backend, {arena}}`.
typedef struct {
    const char *backend;
    NameTable positions;
    int count;
    Reached *rewrites;
    int64_t cases;
    int64_t compiled, compiles; // the cases of which the backend has told that, and their sum
} Reach;

// The entry of that name, which is made if need be. It moves when another is made.
Reached *reach_entry(Reach *reach, const char *name);

// The rewrites of one kind. Their names lack the kind.
typedef struct {
    const char *kind;
    int count, reached, gaps; // the rest is out of scope
    Reached *rewrites; // the reached ones, the most common first; then the gaps; then the rest
} ReachKind;

// In the order of their names. Returns how many.
int reach_kinds(Arena *arena, const Reach *reach, ReachKind **kinds);

// Whether the backend has told anything.
bool reach_is_known(const Reach *reach);
// 0 if the backend does not say.
double reach_compiles_per_case(const Reach *reach);

// Appends an object to a JSON array.
void reach_write(cJSON *array, const Reach *reach);

#endif
