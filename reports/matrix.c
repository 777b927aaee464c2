#include "reports/matrix.h"

#include <string.h>

bool matrix_fate(Verdict verdict, Fate *fate) {
    *fate = verdict == VERDICT_PASS          ? FATE_PASSED
            : verdict == VERDICT_UNSUPPORTED ? FATE_UNSUPPORTED
                                             : FATE_FAILED;
    return *fate != FATE_FAILED || verdict_is_divergence(verdict);
}

static int find_row(const char *name, size_t length) {
    for (int op = 0; op < op_count(); op++)
        if (OPS[op].group != GROUP_SCALAR && OPS[op].name[0] == name[0] &&
            strncmp(OPS[op].name, name, length) == 0 && !OPS[op].name[length])
            return op;
    return -1;
}

OpId matrix_row(OpId op) {
    return (OpId)find_row(OPS[op].name, strlen(OPS[op].name));
}

const char *matrix_column_name(int column) {
    return column == MATRIX_PLAIN ? "plain" : EDGE_NAMES[column];
}

const char *matrix_cell_name(Arena *arena, int cell) {
    return arena_printf(arena, "%s.%s", OPS[cell / MATRIX_COLUMNS].name,
                        matrix_column_name(cell % MATRIX_COLUMNS));
}

int matrix_find_cell(const char *name) {
    const char *dot = strchr(name, '.');
    int row = dot ? find_row(name, (size_t)(dot - name)) : -1;
    for (int column = 0; row >= 0 && column < MATRIX_COLUMNS; column++)
        if (strcmp(dot + 1, matrix_column_name(column)) == 0)
            return matrix_cell((OpId)row, column);
    return -1;
}
