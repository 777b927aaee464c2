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

// What its record and its case, which must be valid, give today.
Signature finding_signature(Arena *arena, const Finding *finding, const Case *subject);

// Replaces the record that the case has, if any.
void finding_attach(Arena *arena, Case *subject, const Finding *finding);
void finding_detach(Arena *arena, Case *subject);
// Whether they differ in nothing but their records.
bool finding_same_case(Arena *arena, const Case *one, const Case *other);
// False unless the case has a whole record.
bool finding_read(Arena *arena, const Case *subject, Finding *finding);

// ID_LENGTH hexadecimal digits, and so safe as the name of a file.
bool finding_is_id(const char *text);
// Its case has only the code and the dtypes that the bug needs, but still its sizes and its data.
bool finding_is_rough(const Finding *finding);

// Whether only a reduced case could tell its bug from others, and it has none. All such failures
// with one symptom share an id.
bool finding_is_catch_all(const Finding *finding);
// Whether only an engine's fuzz target shows it, so that its case passes in `replay`.
bool finding_needs_instrumented_build(const Finding *finding);

// The verdict, and the phase, message and labels that it has, as fields of a JSON object.
void outcome_write(cJSON *object, const Outcome *outcome);
// False unless there are a verdict and a message.
bool outcome_read(Arena *arena, const cJSON *object, Outcome *outcome);

#endif
