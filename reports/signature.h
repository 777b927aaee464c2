// What makes two failures the same finding: docs/triage.md.
#ifndef EDGEWISE_SIGNATURE_H
#define EDGEWISE_SIGNATURE_H

#include "reports/result.h"
#include "reports/traits.h"

// Every id hashes it, so raising it gives every finding another id.
enum { SIGNATURE_VERSION = 2, ID_LENGTH = 12 };

// The normalized message of a message, without what varies from case to case: numbers, addresses,
// shapes, dtypes, quoted names and folders.
const char *signature_normalize(Arena *arena, const char *message);

// All that can be said of a failure without reducing it: verdict, phase and normalized message.
// A reduction keeps it.
const char *signature_symptom(Arena *arena, const Outcome *outcome);

bool signature_same_symptom(Arena *arena, const Outcome *one, const Outcome *other);

// A wrong result, or a crash at run time. Code that reads or writes the wrong place ends in the one
// or the other by luck.
bool signature_is_miscompilation(const Outcome *outcome);

// Whether malloc has found its records overwritten, and has ended the process.
bool signature_is_heap_corruption(const Outcome *outcome);

// Whether both may be crashes from one stray write to the heap, whose words and place change with
// any change to the case.
bool signature_may_share_corruption(const Outcome *one, const Outcome *other);

// Whether the symptom says too little to tell one bug from another, so that the reduced case has
// to: a wrong result, a hang, or a crash at a place without a name.
bool signature_needs_traits(const Outcome *outcome);

typedef struct {
    const char *text;
    const char *id;    // ID_LENGTH hexadecimal digits that hash the text
    const char *title; // for people: see title.h
    // Hashes only the part of the text that says roughly where the bug is: the culprit, say,
    // without the symptom. It may be the id itself. NULL in a file of the first release, whose ids
    // were these.
    const char *broad_id;
    // Hashes the whole culprit and the whole symptom, as ids did before release 0.6.0. It is mostly
    // the id itself, and is not stored.
    const char *narrow_id;
} Signature;

// ID_LENGTH hexadecimal digits.
const char *signature_hash(Arena *arena, const char *text);

// `traits` are those of the reduced case, or NULL where the reduction did not finish. They count
// only where they are needed, and so does the text of its settings. `planted` keeps a planted bug
// from ever standing in for a real one.
Signature signature_make(Arena *arena, const char *backend, bool planted, const Outcome *outcome,
                         const Traits *traits, const char *settings);

#endif
