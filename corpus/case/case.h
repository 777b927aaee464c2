// A case: a program and the runs to put through it. All of it lives in the case's arena.
#ifndef EDGEWISE_CASE_H
#define EDGEWISE_CASE_H

#include "corpus/case/parser.h"

enum { CASE_FORMAT_VERSION = 1 };

typedef struct {
    Tensor *inputs;   // one per input
    int output_count; // as stored, which may be wrong
    Tensor *outputs;  // NULL where none are stored
    Tensor *mutated;  // NULL, or one per input, with `data` NULL where none is stored
} Run;

// A top-level field that is carried along unread, such as a finding's record.
typedef struct {
    const char *key;
    const char *json;
} Attachment;

typedef struct {
    Program program;
    int run_count;
    Run *runs;
    const char *note, *origin, *recorded_by; // each may be NULL
    int attachment_count;
    Attachment *attachments;
    // The program as its file had it, comments included, and written back instead of the printed
    // one. Whoever changes `program` empties this.
    Lines written_program;
} Case;

#endif
