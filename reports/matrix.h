// The axes of the conformance matrix: operators by edges, and what became of a case.
#ifndef EDGEWISE_MATRIX_H
#define EDGEWISE_MATRIX_H

#include "corpus/case/outcome.h"
#include "oracles/survey.h"

// The columns are the edges, and then one for a call that meets none.
enum { MATRIX_PLAIN = EDGE_COUNT, MATRIX_COLUMNS, MATRIX_CELLS = MAX_OPS * MATRIX_COLUMNS };

typedef enum { FATE_PASSED, FATE_UNSUPPORTED, FATE_FAILED, FATE_COUNT } Fate;

// False for a verdict that says nothing of the backend.
bool matrix_fate(Verdict verdict, Fate *fate);

// Overloads share the row of the first operator with their name.
OpId matrix_row(OpId op);
const char *matrix_column_name(int column);

static inline int matrix_cell(OpId row, int column) {
    return (int)row * MATRIX_COLUMNS + column;
}

// The columns of a call: bit 1 << column.
static inline unsigned matrix_columns(const Use *use) {
    return use->edges ? use->edges : 1U << MATRIX_PLAIN;
}

// "cumsum.empty"
const char *matrix_cell_name(Arena *arena, int cell);
// -1 for a cell that this version does not have.
int matrix_find_cell(const char *name);

#endif
