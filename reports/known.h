// A known-issues file: the failures that a project has accepted for now. See docs/gate.md.
// Backends are given by their labels, and cases by paths from the working folder.
#ifndef EDGEWISE_KNOWN_H
#define EDGEWISE_KNOWN_H

#include "corpus/case/name_table.h"
#include "reports/known_syntax.h"
#include "reports/result.h"

// A zeroed one lists nothing.
typedef struct {
    Arena *arena;
    const char *path;
    const char *folder; // where the paths in the file start
    const char *corpus; // what @corpus stands for, or NULL
    KnownText text;
    NameTable lines; // by backend and case, or by backend and finding
    bool grown;
} Known;

// `corpus` is the folder of the stored cases, or NULL. A file that is missing is an error.
bool known_load(Arena *arena, const char *path, const char *corpus, Known *known,
                Diagnostic *diagnostic);
// For a file that is yet to be written.
Known known_new(Arena *arena, const char *path, const char *corpus);

// The entry finding:ID, or NULL.
const KnownEntry *known_finding(const Known *known, const char *backend, const char *id);
// The entry of a stored case, or NULL.
const KnownEntry *known_case(const Known *known, const char *backend, const char *path);

bool known_is_about(const Known *known, const KnownEntry *entry, const char *backend);
// Where the entry's case is, or would be. NULL for a finding, and for @corpus without a corpus.
const char *known_case_path(const Known *known, const KnownEntry *entry);

// These change only what is in memory. The verdict is neither `pass` nor `internal`. With
// `by_corpus`, a case in the stored corpus is written as @corpus/...
void known_add_case(Known *known, const char *backend, const char *path, bool by_corpus,
                    const Outcome *outcome, const Pin *pin, const char *reason);
void known_add_finding(Known *known, const char *backend, const char *id, Verdict verdict,
                       const Pin *pin, const char *reason);
// Keeps the reason and the link; with `pass`, removes the entry. `entry` itself stays as it was.
void known_change(Known *known, const KnownEntry *entry, const Outcome *outcome, const Pin *pin);
// Gives the entry of a finding another id.
void known_rename(Known *known, const KnownEntry *entry, const char *id);

bool known_save(const Known *known, Diagnostic *diagnostic);

#endif
