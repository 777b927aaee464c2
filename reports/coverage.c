// In the document, a program is written once, and cells refer to it by its position. A cell is a
// row of numbers: one position for each fate (-1 for none), and then one moment for each dtype.
#include "reports/coverage.h"

#include <string.h>

#include "corpus/case/name_table.h"

static CoveredCell *cells_of(const Coverage *coverage, const char *backend) {
    for (int i = 0; i < coverage->count; i++)
        if (strcmp(coverage->backends[i].backend, backend) == 0)
            return coverage->backends[i].cells;
    return NULL;
}

const CoveredCell *coverage_find(const Coverage *coverage, const char *backend) {
    return cells_of(coverage, backend);
}

static bool is_better_sample(const char *offered, const char *kept) {
    if (!offered || !kept)
        return offered != NULL;
    size_t offered_length = strlen(offered), kept_length = strlen(kept);
    return offered_length != kept_length ? offered_length < kept_length : strcmp(offered, kept) < 0;
}

static void add_cell(Arena *arena, Coverage *coverage, CoveredCell *kept, const CoveredCell *cell) {
    for (int dtype = 0; dtype < DTYPE_COUNT; dtype++) {
        Moment first = cell->first[dtype];
        if (first > 0 && (!kept->first[dtype] || first < kept->first[dtype])) {
            kept->first[dtype] = first;
            coverage->changed = true;
        }
    }
    for (int fate = 0; fate < FATE_COUNT; fate++) {
        const char *sample = cell->samples[fate];
        if (is_better_sample(sample, kept->samples[fate])) {
            kept->samples[fate] = arena_string(arena, sample, strlen(sample));
            coverage->changed = true;
        }
    }
}

void coverage_add(Arena *arena, Coverage *coverage, const char *backend, const CoveredCell *cells) {
    CoveredCell *kept = cells_of(coverage, backend);
    if (!kept) {
        kept = ARENA_ARRAY(arena, CoveredCell, MATRIX_CELLS);
        ARENA_PUSH(arena, coverage->backends, coverage->count,
                   (Covered){arena_printf(arena, "%s", backend), kept});
    }
    for (int cell = 0; cell < MATRIX_CELLS; cell++)
        add_cell(arena, coverage, &kept[cell], &cells[cell]);
}

static int position_of(NameTable *positions, cJSON *programs, const char *program) {
    if (!program)
        return -1;
    if (name_table_get(positions, program) < 0) {
        name_table_set(positions, program, (int)positions->count);
        document_append_text(programs, program);
    }
    return name_table_get(positions, program);
}

static void write_cells(cJSON *object, const CoveredCell *cells, NameTable *positions,
                        cJSON *programs) {
    for (int cell = 0; cell < MATRIX_CELLS; cell++) {
        int64_t row[FATE_COUNT + DTYPE_COUNT];
        bool used = false;
        for (int fate = 0; fate < FATE_COUNT; fate++)
            row[fate] = position_of(positions, programs, cells[cell].samples[fate]);
        for (int dtype = 0; dtype < DTYPE_COUNT; dtype++)
            row[FATE_COUNT + dtype] = cells[cell].first[dtype];
        for (int i = 0; i < COUNT_OF(row); i++)
            used |= row[i] != (i < FATE_COUNT ? -1 : 0);
        if (used)
            document_add_counts(object, matrix_cell_name(positions->arena, cell), row,
                                COUNT_OF(row));
    }
}

cJSON *coverage_write(const Coverage *coverage) {
    Arena scratch = {0};
    NameTable positions = {&scratch};
    cJSON *document = cJSON_CreateObject();
    cJSON *backends = document_list(document, "backends");
    cJSON *programs = document_list(document, "programs");
    for (int i = 0; i < coverage->count; i++) {
        cJSON *entry = document_append(backends);
        document_set_text(entry, "backend", coverage->backends[i].backend);
        write_cells(document_section(entry, "cells"), coverage->backends[i].cells, &positions,
                    programs);
    }
    arena_free(&scratch);
    return document;
}

static void read_cells(const cJSON *object, const Lines *programs, CoveredCell *cells) {
    for (const cJSON *entry = document_first_member(object, "cells"); entry; entry = entry->next) {
        int cell = matrix_find_cell(entry->string);
        int64_t row[FATE_COUNT + DTYPE_COUNT];
        document_counts(entry, row, COUNT_OF(row));
        for (int fate = 0; cell >= 0 && fate < FATE_COUNT; fate++)
            if (row[fate] >= 0 && row[fate] < programs->count)
                cells[cell].samples[fate] = programs->lines[row[fate]];
        for (int dtype = 0; cell >= 0 && dtype < DTYPE_COUNT; dtype++)
            cells[cell].first[dtype] = row[FATE_COUNT + dtype];
    }
}

void coverage_read(Arena *arena, const cJSON *document, Coverage *coverage) {
    Arena scratch = {0};
    Lines programs = {0};
    for (const cJSON *item = document_first_item(document, "programs"); item; item = item->next)
        ARENA_PUSH(&scratch, programs.lines, programs.count, cJSON_GetStringValue(item));
    for (const cJSON *item = document_first_item(document, "backends"); item; item = item->next) {
        CoveredCell *cells = ARENA_ARRAY(&scratch, CoveredCell, MATRIX_CELLS);
        read_cells(item, &programs, cells);
        if (document_text(item, "backend"))
            coverage_add(arena, coverage, document_text(item, "backend"), cells);
    }
    arena_free(&scratch);
}
