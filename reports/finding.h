// A finding is a reduced case with a record, which its file holds under "finding".
#ifndef EDGEWISE_FINDING_H
#define EDGEWISE_FINDING_H

#include "reports/contrast.h"
#include "reports/signature.h"

typedef struct {
    Signature signature;
    const char *backend;
    const char *version; // of what was under test
    const char *planted; // the fault, or NULL
    Outcome outcome;
    bool reduced;             // to the end
    int repeats, attempts;    // in fresh child processes
    Lines texts;              // what the backend offered to keep: names and texts in turn
    Lines aliases;            // the ids that it had before
    const Contrast *contrast; // of a wrong result, or NULL
    const char *script;       // that shows it without edgewise, or NULL
} Finding;

// Replaces the record that the case has, if any.
void finding_attach(Arena *arena, Case *subject, const Finding *finding);
void finding_detach(Arena *arena, Case *subject);
// Whether they differ in nothing but their records.
bool finding_same_case(Arena *arena, const Case *one, const Case *other);
// False unless the case has a whole record.
bool finding_read(Arena *arena, const Case *subject, Finding *finding);

// ID_LENGTH hexadecimal digits, and so safe as the name of a file.
bool finding_is_id(const char *text);
// Whether that is its id, or one of its aliases.
bool finding_answers_to(const Finding *finding, const char *id);
// Whether only an engine's fuzz target shows it, so that its case passes in `replay`.
bool finding_needs_instrumented_build(const Finding *finding);
// The SIGNATURE_VERSION under which it got its id.
int finding_signature_version(const Finding *finding);

#endif
