#include "reports/catalog.h"

#include <string.h>

#include "reports/identity.h"

Entry *catalog_find(const Catalog *catalog, const char *id) {
    for (int i = 0; i < catalog->count; i++)
        if (identity_has_key(&catalog->entries[i].finding, id))
            return &catalog->entries[i];
    return NULL;
}

Entry *catalog_match(const Catalog *catalog, const Finding *finding) {
    for (int i = 0; i < catalog->count; i++)
        if (identity_same(&catalog->entries[i].finding, finding))
            return &catalog->entries[i];
    return NULL;
}

static Entry take_out(Catalog *catalog, Entry *entry) {
    Entry taken = *entry;
    catalog->count--;
    memmove(entry, entry + 1, (size_t)(catalog->entries + catalog->count - entry) * sizeof *entry);
    return taken;
}

static Entry *put_in(Arena *arena, Catalog *catalog, const Entry *entry) {
    ARENA_PUSH(arena, catalog->entries, catalog->count, *entry);
    Entry *place = &catalog->entries[catalog->count - 1];
    for (; place > catalog->entries &&
           strcmp(place[-1].finding.signature.id, entry->finding.signature.id) > 0;
         place--)
        *place = place[-1];
    *place = *entry;
    place->track.id = place->finding.signature.id;
    return place;
}

// Positive if `a` is the better. The case that failed last is the likeliest to fail today.
static int compare_worth(const Entry *a, const Entry *b) {
    const Finding *one = &a->finding, *other = &b->finding;
    const int64_t leads[] = {

        identity_has_key(one, other->signature.id) - identity_has_key(other, one->signature.id),
        one->reduced - other->reduced,
        other->outcome.flaky - one->outcome.flaky,
        track_last_failure(&a->track)->at - track_last_failure(&b->track)->at,
    };
    for (int i = 0; i < COUNT_OF(leads); i++)
        if (leads[i] != 0)
            return leads[i] > 0 ? 1 : -1;
    return 0;
}

static void take_ids(Arena *arena, Entry *heir, const Finding *other) {
    heir->unsaved |= identity_add_key(arena, &heir->finding, other->signature.id);
    for (int i = 0; i < other->aliases.count; i++)
        heir->unsaved |= identity_add_key(arena, &heir->finding, other->aliases.lines[i]);
}

Entry *catalog_add(Arena *arena, Catalog *catalog, const Entry *entry) {
    Entry joined = *entry;
    for (Entry *match; (match = catalog_match(catalog, &joined.finding));) {
        Entry worse = take_out(catalog, match);
        if (compare_worth(&worse, &joined) >= 0) {
            Entry better = worse;
            worse = joined;
            joined = better;
        }
        take_ids(arena, &joined, &worse.finding);
        track_join(&joined.track, &worse.track);
    }
    return put_in(arena, catalog, &joined);
}

Entry *catalog_rename(Arena *arena, Catalog *catalog, Entry *entry, const Outcome *outcome,
                      const Signature *signature) {
    Entry renamed = take_out(catalog, entry);
    const Finding former = renamed.finding;
    renamed.finding.signature = *signature;
    renamed.finding.outcome = *outcome;
    renamed.finding.aliases = (Lines){0};
    renamed.unsaved = true;
    take_ids(arena, &renamed, &former);
    return catalog_add(arena, catalog, &renamed);
}

Entry *catalog_replace(Arena *arena, Catalog *catalog, Entry *entry, const Case *subject,
                       const Finding *finding) {
    Entry replaced = take_out(catalog, entry);
    const Finding former = replaced.finding;
    replaced.subject = *subject;
    replaced.finding = *finding;
    take_ids(arena, &replaced, &former);
    return catalog_add(arena, catalog, &replaced);
}

int64_t entry_hits(const Entry *entry, const Counts *hits) {
    int64_t total = 0;
    for (int i = 0; i < hits->count; i++)
        if (identity_has_key(&entry->finding, hits->items[i].name))
            total += hits->items[i].count;
    return total;
}
