// The functions that the files of corpus/operators/ define: docs/operators.md.
// They are found when the program starts, and each body is parsed when it is first needed.
#ifndef EDGEWISE_LIBRARY_ROUTINES_H
#define EDGEWISE_LIBRARY_ROUTINES_H

#include "corpus/case/lexer.h"

typedef struct Routine Routine;
typedef struct Parsed Parsed;

struct Routine {
    const char *name, *file;
    const char *decorator; // from its @, or NULL
    const char *text;      // from its `def`
    bool hosted;           // it has no body: a host may provide it
    const Parsed *parsed;
};

// Lives as long as the process.
Arena *library_arena(void);
// In the order of the files' names, and then of their lines.
Routine *library_routines(int *count);
// A function that is no operator: that of the file, or else of any. `file` may be NULL.
Routine *library_function(const char *name, const char *file);

// A statement, with the further lines that its brackets take in.
typedef struct {
    int indent; // -1 at the end of the file
    const char *start, *next;
    Lexer lexer;
    Diagnostic trouble;
} LibraryLine;

// Passes over blank lines and comments.
void library_read_line(const char *at, LibraryLine *line);
// A mistake in the library is our own bug.
void library_check_line(const Routine *routine, LibraryLine *line);

#endif
