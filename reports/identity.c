#include "reports/identity.h"

#include <string.h>

bool identity_has_key(const Finding *finding, const char *id) {
    for (int i = 0; i < finding->aliases.count; i++)
        if (strcmp(finding->aliases.lines[i], id) == 0)
            return true;
    return strcmp(finding->signature.id, id) == 0;
}

bool identity_same(const Finding *one, const Finding *other) {
    for (int i = 0; i < other->aliases.count; i++)
        if (identity_has_key(one, other->aliases.lines[i]))
            return true;
    return identity_has_key(one, other->signature.id);
}

bool identity_add_key(Arena *arena, Finding *finding, const char *id) {
    if (identity_has_key(finding, id))
        return false;
    Lines *aliases = &finding->aliases;
    const char **lines = ARENA_ARRAY(arena, const char *, aliases->count + 1);
    for (int i = 0; i < aliases->count; i++)
        lines[i] = aliases->lines[i];
    lines[aliases->count++] = id;
    aliases->lines = lines;
    return true;
}

// A compiler that is broken for one night gives every case the same error or crash. Findings that
// took that for their own would be one for good.
bool identity_carries_over(Arena *arena, const Finding *finding, const Outcome *now) {
    return (verdict_is_wrong_result(finding->outcome.verdict) &&
            verdict_is_wrong_result(now->verdict)) ||
           (signature_is_heap_corruption(&finding->outcome) && signature_is_heap_corruption(now)) ||
           signature_same_symptom(arena, &finding->outcome, now);
}

bool identity_has_broad_id(const Finding *finding, const char *id) {
    return finding->signature.broad_id && strcmp(finding->signature.broad_id, id) == 0;
}

void identity_migrate(Arena *arena, Finding *finding, const Case *subject) {
    Diagnostic invalid;
    if (finding->signature.broad_id ||
        !reference_expect(arena, subject, &(Expectation){0}, &invalid))
        return;
    Signature today = finding_signature(arena, finding, subject);
    if (strcmp(today.broad_id, finding->signature.id) == 0)
        identity_add_key(arena, finding, today.id);
}
