// A finding is a reduced case with a record, which its file holds under "finding".
#ifndef EDGEWISE_FINDING_H
#define EDGEWISE_FINDING_H

#include "reports/signature.h"

typedef struct {
    Signature signature;
    const char *backend;
    const char *version; // of what was under test
    const char *planted; // the fault, or NULL
    Outcome outcome;
    bool reduced;          // to the end
    int repeats, attempts; // in fresh child processes
    Lines texts; // what the backend offered to keep: names and texts in turn; not read back
} Finding;

// Replaces the record that the case has, if any.
void finding_attach(Arena *arena, Case *subject, const Finding *finding);
void finding_detach(Arena *arena, Case *subject);
// False unless the case has a whole record.
bool finding_read(Arena *arena, const Case *subject, Finding *finding);

#endif
