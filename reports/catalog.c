#include "reports/catalog.h"

#include <string.h>

Entry *catalog_find(const Catalog *catalog, const char *id) {
    for (int i = 0; i < catalog->count; i++)
        if (finding_answers_to(&catalog->entries[i].finding, id))
            return &catalog->entries[i];
    return NULL;
}

Entry *catalog_match(const Catalog *catalog, const Finding *finding) {
    Entry *entry = catalog_find(catalog, finding->signature.id);
    for (int i = 0; !entry && i < finding->aliases.count; i++)
        entry = catalog_find(catalog, finding->aliases.lines[i]);
    return entry;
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
        finding_signature_version(one) - finding_signature_version(other),
        finding_answers_to(one, other->signature.id) - finding_answers_to(other, one->signature.id),
        one->reduced - other->reduced,
        other->outcome.flaky - one->outcome.flaky,
        track_last_failure(&a->track)->at - track_last_failure(&b->track)->at,
    };
    for (int i = 0; i < COUNT_OF(leads); i++)
        if (leads[i] != 0)
            return leads[i] > 0 ? 1 : -1;
    return 0;
}

static bool add_alias(Arena *arena, Finding *finding, const char *id) {
    if (finding_answers_to(finding, id))
        return false;
    Lines *aliases = &finding->aliases;
    const char **lines = ARENA_ARRAY(arena, const char *, aliases->count + 1);
    for (int i = 0; i < aliases->count; i++)
        lines[i] = aliases->lines[i];
    lines[aliases->count++] = id;
    aliases->lines = lines;
    return true;
}

static void take_ids(Arena *arena, Entry *heir, const Finding *other) {
    heir->unsaved |= add_alias(arena, &heir->finding, other->signature.id);
    for (int i = 0; i < other->aliases.count; i++)
        heir->unsaved |= add_alias(arena, &heir->finding, other->aliases.lines[i]);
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

int64_t entry_hits(const Entry *entry, const Counts *hits) {
    int64_t total = 0;
    for (int i = 0; i < hits->count; i++)
        if (finding_answers_to(&entry->finding, hits->items[i].name))
            total += hits->items[i].count;
    return total;
}
