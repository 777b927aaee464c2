// A campaign's findings, one entry for each bug: entries that share an id, present or former, are
// joined as they are added.
#ifndef EDGEWISE_CATALOG_H
#define EDGEWISE_CATALOG_H

#include "reports/finding.h"
#include "reports/history.h"

typedef struct {
    Case subject;
    Finding finding;
    Track track;
    const char *odd_path;  // of its file, if that is gzipped or renamed; else NULL
    bool unsaved;          // it differs from its file
    int64_t hit_count;     // how often in the present run
    const char *unchecked; // why the present run could not rerun it, or NULL
    bool is_shared;        // the present run's baseline fails its case alike
} Entry;

typedef struct {
    int count;
    Entry *entries; // by id
} Catalog;

// Adding moves the entries, so a pointer to one lasts only until then.
// By its id or an alias; NULL if there is none.
Entry *catalog_find(const Catalog *catalog, const char *id);
// The first entry that shares an id with the finding, or NULL.
Entry *catalog_match(const Catalog *catalog, const Finding *finding);
// Of entries that are joined, the case and the id of the better stay.
Entry *catalog_add(Arena *arena, Catalog *catalog, const Entry *entry);
// Gives the entry the outcome and the signature that its case has now. Its id becomes an alias.
Entry *catalog_rename(Arena *arena, Catalog *catalog, Entry *entry, const Outcome *outcome,
                      const Signature *signature);
// Gives the entry another case and record. It keeps its ids, and joins the entries that share one.
Entry *catalog_replace(Arena *arena, Catalog *catalog, Entry *entry, const Case *subject,
                       const Finding *finding);

// Under all of its ids.
int64_t entry_hits(const Entry *entry, const Counts *hits);

#endif
