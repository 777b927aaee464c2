// The case file: docs/cases.md.
#ifndef EDGEWISE_CASE_FILE_H
#define EDGEWISE_CASE_FILE_H

#include "corpus/case/case.h"

// Reads JSON, gzipped or not. Checks the runs against the declarations, but evaluates nothing.
// A diagnostic names the place and the cause.
bool case_decode(Arena *arena, const void *bytes, size_t length, Case *out, Diagnostic *diagnostic);
// The same, but "runs" may be missing or empty, and the case then has none.
bool case_decode_program(Arena *arena, const void *bytes, size_t length, Case *out,
                         Diagnostic *diagnostic);
// As those two; the diagnostic starts with the path.
bool case_load(Arena *arena, const char *path, Case *out, Diagnostic *diagnostic);
bool case_load_program(Arena *arena, const char *path, Case *out, Diagnostic *diagnostic);

// The same bytes for the same case.
const char *case_encode(Arena *arena, const Case *source);
// The same on one line, without its ending.
const char *case_encode_line(Arena *arena, const Case *source);
// Replaces the file atomically; gzips if the name ends in ".gz". Refuses what could not be loaded.
bool case_save(Arena *arena, const Case *source, const char *path, Diagnostic *diagnostic);

#endif
