// The file holds a message as it was said, and both sides are normalized only when they are
// compared. So an entry outlives any change in how that is done.
#include "reports/known_failure.h"

#include <string.h>

#include "reports/signature.h"

enum { LONGEST_SAYING = 160 };

static bool says(const char *message, const char *part) {
    Arena scratch = {0};
    bool found = strstr(message, part) || strstr(signature_normalize(&scratch, message),
                                                 signature_normalize(&scratch, part));
    arena_free(&scratch);
    return found;
}

// The other verdicts come with edgewise's words, not the backend's.
static bool has_own_words(const Outcome *outcome) {
    return outcome->verdict == VERDICT_ERROR || outcome->verdict == VERDICT_CRASH ||
           outcome->verdict == VERDICT_UNSUPPORTED;
}

bool known_accepts_symptom(const KnownEntry *entry, const Outcome *outcome) {
    return entry->verdicts & known_verdict_bit(outcome->verdict) &&
           (!entry->says || !has_own_words(outcome) || says(outcome->message, entry->says));
}

bool pin_takes_any(const Pin *pin) {
    return pin->got && strcmp(pin->got, DIGEST_ANY) == 0;
}

bool pin_has_digest(const char *digests, const char *digest) {
    return digests && (strcmp(digests, DIGEST_ANY) == 0 || (digest && strstr(digests, digest)));
}

bool known_accepts(const KnownEntry *entry, const Outcome *outcome) {

    return known_accepts_symptom(entry, outcome) &&
           (!verdict_is_wrong_result(outcome->verdict) ||
            pin_has_digest(entry->pin.got, outcome->digest));
}

const char *known_objection(Arena *arena, const KnownEntry *entry, const Outcome *outcome) {
    if (!(entry->verdicts & known_verdict_bit(outcome->verdict)))
        return arena_printf(arena, "listed as %s", known_verdicts_text(arena, entry->verdicts));
    if (!verdict_is_wrong_result(outcome->verdict))
        return arena_printf(arena, "listed as saying \"%s\"", entry->says);
    if (!entry->pin.got || (entry->finding && !entry->pin.witness))
        return "its entry does not say how it is wrong; --update-known pins that";
    if (outcome->digest && strcmp(outcome->digest, DIGEST_ANY) == 0)
        return "it is wrong in another way each time, which only got=any accepts";
    return "it is wrong in another way than is listed";
}

const char *known_says_for(Arena *arena, const Outcome *outcome) {
    if (!has_own_words(outcome) || outcome->flaky || signature_is_miscompilation(outcome))
        return NULL;
    const char *line = outcome->message + strspn(outcome->message, " \t\r\n");
    const char *normalized = signature_normalize(arena, line);
    size_t whole = strcspn(line, "\n");
    // A cut within a word or a shape would no longer match once the numbers differ.
    for (size_t length = whole < LONGEST_SAYING ? whole : LONGEST_SAYING; length > 0; length--) {
        const char *part =
            length == whole || line[length] == ' ' ? arena_string(arena, line, length) : NULL;
        if (part && strstr(normalized, signature_normalize(arena, part)))
            return part;
    }
    return NULL;
}
