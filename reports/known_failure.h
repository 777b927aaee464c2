// Whether a case fails as its entry in the known-issues file says, and what an entry should say.
#ifndef EDGEWISE_KNOWN_FAILURE_H
#define EDGEWISE_KNOWN_FAILURE_H

#include "reports/known_syntax.h"
#include "reports/result.h"

bool known_accepts(const KnownEntry *entry, const Outcome *outcome);
// By the verdict and `says` alone, which is not enough for a wrong result.
bool known_accepts_symptom(const KnownEntry *entry, const Outcome *outcome);
// Why the entry does not accept the outcome, in words that follow "but".
const char *known_objection(Arena *arena, const KnownEntry *entry, const Outcome *outcome);

bool pin_takes_any(const Pin *pin);
// Whether a pin's `got` or `near` accepts the digest.
bool pin_has_digest(const char *digests, const char *digest);

// The start of the message, for an entry's `says`. NULL where another run of the same bug may well
// give another message.
const char *known_says_for(Arena *arena, const Outcome *outcome);

// What it says stands in for a reason until someone writes one. NULL if there is neither.
static inline const char *known_reason(const KnownEntry *entry) {
    return entry->reason ? entry->reason : entry->says;
}

#endif
