// The campaign folder: docs/campaigns.md. Every write replaces a whole file atomically.
#ifndef EDGEWISE_STORE_FOLDER_H
#define EDGEWISE_STORE_FOLDER_H

#include "reports/catalog.h"
#include "reports/coverage.h"
#include "reports/history_file.h"

// A worker has the copy that it was forked with, and writes only the files of findings.
typedef struct {
    const char *path;
    int lock; // -1 if it was only read
    Arena arena;
    History history; // without the present run; the tracks that count are the catalog's
    Coverage coverage;
    Catalog catalog;
    Lines unreadable; // a message for each finding's file that is
    RunRecord totals; // of the earlier runs
} Folder;

// Makes the folder if need be, and locks it. Refuses one that holds something else, one of a newer
// format, and one that is in use.
bool folder_open(Folder *folder, const char *path, Diagnostic *diagnostic);
// Changes nothing and takes no lock, so a campaign may be running there.
bool folder_read(Folder *folder, const char *path, Diagnostic *diagnostic);
void folder_close(Folder *folder);

// Writes what has changed. `present` is the run under way, or NULL.
bool folder_save(Folder *folder, const RunRecord *present, Diagnostic *diagnostic);
// Replaces the file of that name, and deletes the document.
bool folder_save_document(const Folder *folder, const char *name, cJSON *document,
                          Diagnostic *diagnostic);

// Whether it has any run or finding.
bool folder_has_begun(const Folder *folder);
// That of its latest run; false if it has none.
bool folder_last_seed(const Folder *folder, uint64_t *seed);
// Over all earlier runs.
int64_t folder_case_count(const Folder *folder);

const char *folder_inside(Arena *arena, const Folder *folder, const char *name);
// The names in one of its subfolders, which need not exist.
bool folder_list(Arena *arena, const Folder *folder, const char *part, Lines *names,
                 Diagnostic *diagnostic);

// Where the file of this id is written.
const char *folder_file_named(Arena *arena, const Folder *folder, const char *id);
// These take an alias for the id that it stands for.
const char *folder_finding_path(Arena *arena, const Folder *folder, const char *id);
bool folder_load_finding(Arena *arena, const Folder *folder, const char *id, Case *subject,
                         Finding *finding, Diagnostic *diagnostic);
// The finding keeps its aliases. Another case that it had is kept, under superseded/.
bool folder_save_finding(Arena *arena, const Folder *folder, const Case *subject,
                         const Finding *finding, Diagnostic *diagnostic);

// Brings the catalog up to date with a file that a worker has written. If the finding is new, it
// was found `now`. NULL if the file cannot be read.
Entry *folder_take_in(Folder *folder, const char *id, Moment now);

#endif
