// What `edgewise export` hands a backend, which writes a script that needs only its own packages,
// makes the calls that failed, and exits non-zero while the bug is there and 0 once it is fixed.
// The harness adds the case file, the attachments and the report.
#ifndef EDGEWISE_REPRODUCER_H
#define EDGEWISE_REPRODUCER_H

#include "corpus/case/case.h"
#include "corpus/case/outcome.h"

// A result is right if it has the dtype and shape of `tensor`, and each element equals that of
// `tensor` (the two zeros are equal, and so are all NaNs), or lies from `low` to `high`, or is NaN
// where `nan` allows it. The three have an entry per element, or are NULL where `tensor` is exact.
typedef struct {
    Tensor tensor;
    const double *low, *high;
    const bool *nan;
} Wanted;

typedef struct {
    Wanted *outputs;      // one per returned value
    Wanted *inputs_after; // one per input, changed or not
} WantedRun;

// A file that the harness leaves in the folder beforehand if a result was wrong: which, and how.
#define REPRODUCER_DIFFERENCE "difference.json"

typedef struct {
    Arena *arena;
    const char *folder; // exists

    // Named as program_renamed does and without remarks, so it holds no text of the user's. Every
    // run is conclusive.
    const Case *subject;
    const WantedRun *runs;

    Verdict verdict;     // just now; a pass if it did not fail
    const char *version; // a compiler's text, which must stay out of the script
    double timeout_seconds;
    const char *message; // of the verdict, for `export`; NULL where only the script is kept

    // Set by the backend.
    const char *script;      // the file that the report quotes, such as "repro.py"
    const char *command;     // runs it from within the folder: "python repro.py"
    const char *interpreter; // one on this machine that has the packages
    Lines files;             // all that it has written, relative to the folder

    // Set for `export`, which has the script of a failure tried.
    const char *log; // what it printed; NULL unless it has failed as the case did
    const char *python, *system, *processor;
} Reproducer;

// Writes the file, making the folders in `name`, and adds it to `files`.
bool reproducer_write(Reproducer *reproducer, const char *name, const void *bytes, size_t length,
                      Diagnostic *diagnostic);

#endif
