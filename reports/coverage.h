// What a campaign has ever put to each backend. Joining keeps the earliest time and the shortest
// program, so it may be repeated, and the size has a bound.
#ifndef EDGEWISE_COVERAGE_H
#define EDGEWISE_COVERAGE_H

#include "reports/document.h"
#include "reports/matrix.h"
#include "reports/track.h"

typedef struct {
    Moment first[DTYPE_COUNT];       // when a call with a result of this dtype ran; 0 if never
    const char *samples[FATE_COUNT]; // the shortest program that met this fate, or NULL
} CoveredCell;

typedef struct {
    const char *backend;
    CoveredCell *cells; // MATRIX_CELLS of them
} Covered;

typedef struct {
    int count;
    Covered *backends;
    bool changed; // since the caller last cleared this
} Coverage;

// NULL if there is nothing on this backend.
const CoveredCell *coverage_find(const Coverage *coverage, const char *backend);
// Copies what it keeps. `cells` has MATRIX_CELLS entries.
void coverage_add(Arena *arena, Coverage *coverage, const char *backend, const CoveredCell *cells);

cJSON *coverage_write(const Coverage *coverage);
// Adds what the document has, and passes over what it does not understand.
void coverage_read(Arena *arena, const cJSON *document, Coverage *coverage);

#endif
