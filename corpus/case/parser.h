// Text to Program. It checks names, signatures and Python types; shapes and dtypes are for the
// reference interpreter to check.
#ifndef EDGEWISE_PARSER_H
#define EDGEWISE_PARSER_H

#include "corpus/case/program.h"

typedef struct {
    int count;
    const char **lines;
} Lines;

// The two text fields of a case file.
typedef struct {
    Lines inputs;  // "x: float32[n, 2]"
    Lines program; // blank lines and comments are allowed
    // How many outputs a run has stored, or 0. That tells the length of `return x.unbind()`.
    int stored_outputs;
} Source;

// A diagnostic names the field and line, and has a caret under the place.
// Inputs come back dense and not constant: the text does not say.
bool program_parse(Arena *arena, const Source *source, Program *program, Diagnostic *diagnostic);

#endif
