// The text of a known-issues file (docs/gate.md), line by line. Touches no file.
#ifndef EDGEWISE_KNOWN_SYNTAX_H
#define EDGEWISE_KNOWN_SYNTAX_H

#include "corpus/case/outcome.h"
#include "corpus/case/text.h"

enum { KNOWN_FORMAT_VERSION = 1 };

// How a case fails, and how far its bug reaches. Each part may be NULL.
typedef struct {
    const char *got;     // of a wrong result: digests with | between them, or DIGEST_ANY
    const char *near;    // likewise, for the wrong results of cases that are made from this one
    const char *fails;   // the dtypes and the operators with which it fails: "int32,abs()"
    const char *witness; // of a finding: the case that the rest is about, as JSON on one line
} Pin;

// BACKEND VERDICTS CASE says="TEXT" got=DIGEST near=DIGEST fails=NAMES case={JSON} REASON LINK
typedef struct {
    const char *backend;
    unsigned verdicts;   // a bit for each that is accepted
    const char *path;    // of a case, as it is written; NULL for a finding
    const char *finding; // its id; NULL for a case
    const char *reason;  // NULL if there is none
    const char *link;    // likewise
    const char *says;    // a part of the backend's message; NULL if any will do
    Pin pin;
} KnownEntry;

typedef struct {
    const char *text;  // without its ending; NULL once the line is removed
    KnownEntry *entry; // NULL for a comment, an empty line or the version
    size_t verdicts_start, verdicts_end;
    size_t id_start;                 // of a finding
    size_t fields_start, fields_end; // `says` and the pin, with the blanks before them
} KnownLine;

// Keeps all that was written, so that an update changes only the lines that it has to.
typedef struct {
    int count;
    KnownLine *lines;
    const char *newline;
    bool has_version;
} KnownText;

// Takes UTF-8 or UTF-16, and any line ending. The diagnostic starts with "line N".
bool known_text_parse(Arena *arena, const void *bytes, size_t length, KnownText *text,
                      Diagnostic *diagnostic);
// In UTF-8, and with the version.
const char *known_text_print(Arena *arena, const KnownText *text);

// `verdicts` has no `internal`, and more than `pass`.
void known_text_set_verdicts(Arena *arena, KnownLine *line, unsigned verdicts);
// `says` may be NULL.
void known_text_set_fields(Arena *arena, KnownLine *line, const char *says, const Pin *pin);
// For the entry of a finding.
void known_text_set_id(Arena *arena, KnownLine *line, const char *id);
void known_text_append(Arena *arena, KnownText *text, const KnownEntry *entry);
void known_text_append_gap(Arena *arena, KnownText *text);

static inline unsigned known_verdict_bit(Verdict verdict) {
    return 1U << verdict;
}

// "crash|timeout"
const char *known_verdicts_text(Arena *arena, unsigned verdicts);

#endif
