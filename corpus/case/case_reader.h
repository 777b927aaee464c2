// What the parts of the case file's reader share: case_reader.c reads the top level, case_runs.c
// the runs, and case_aliases.c their aliases.
#ifndef EDGEWISE_CASE_READER_H
#define EDGEWISE_CASE_READER_H

#include "corpus/case/case.h"
#include "corpus/case/json.h"
#include "corpus/case/name_table.h"

typedef struct {
    Arena *arena;   // the case's
    Arena *scratch; // freed after the reading
    const Json *json;
    Case *subject;
    NameTable inputs; // their positions, once the program is read
    Diagnostic *diagnostic;
    bool runs_are_optional;
} CaseReader;

bool case_read(CaseReader *reader);
bool case_read_runs(CaseReader *file, const cJSON *runs, const JsonPath *path);
// For a run whose inputs have been read.
bool case_read_aliases(CaseReader *file, const cJSON *aliases, const JsonPath *path, Run *run);

// Checks that `value` is an object that has the first `required` of `keys`, and no key besides
// them. `keys` ends with NULL.
bool case_read_object(CaseReader *reader, const cJSON *value, const JsonPath *path,
                      const char *const *keys, int required);

// Reads a list of one integer per axis, each `least` or more.
bool case_read_axes(CaseReader *reader, const cJSON *value, const JsonPath *path, int64_t least,
                    Shape *axes);

// The position of the input of that name; -1, and a diagnostic, if there is none.
int case_read_input_name(CaseReader *reader, const char *name, const JsonPath *path);

#endif
