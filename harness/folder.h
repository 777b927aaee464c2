// The campaign folder: docs/campaigns.md. Every write replaces a whole file atomically.
#ifndef EDGEWISE_FOLDER_H
#define EDGEWISE_FOLDER_H

#include "reports/document.h"
#include "reports/finding.h"

enum { FOLDER_FORMAT_VERSION = 1 };

// Workers only use `path`; the rest is the supervisor's.
typedef struct {
    const char *path;
    int lock;
    cJSON *state; // as it was when the folder was opened
} Folder;

// Makes the folder if need be, and locks it. Refuses one that holds something else, one of a newer
// format, and one that is in use.
bool folder_open(Folder *folder, const char *path, Diagnostic *diagnostic);
void folder_close(Folder *folder);

// A stream is the cases of one seed and shard. This is the first that no earlier run has finished.
uint64_t folder_next_case(const Folder *folder, const char *stream);
// Over all earlier runs.
int64_t folder_case_count(const Folder *folder);
int64_t folder_finding_count(const Folder *folder, const char *id);

typedef struct {
    char id[ID_LENGTH + 1];
    int64_t count;
    bool is_new; // the folder did not have it
} Sighting;

// What the present run has done so far.
typedef struct {
    const char *stream;
    uint64_t next_case;
    int64_t cases;
    int sighting_count;
    Sighting *sightings;
} Checkpoint;

bool folder_save(const Folder *folder, const Checkpoint *checkpoint, Diagnostic *diagnostic);

const char *folder_finding_path(Arena *arena, const Folder *folder, const char *id);
// Of the files that are named like findings, in order.
bool folder_finding_ids(Arena *arena, const Folder *folder, Lines *ids, Diagnostic *diagnostic);
bool folder_load_finding(Arena *arena, const Folder *folder, const char *id, Case *subject,
                         Finding *finding, Diagnostic *diagnostic);
// A file that the finding already has is kept, under superseded/.
bool folder_save_finding(Arena *arena, const Folder *folder, const Case *subject,
                         const Finding *finding, Diagnostic *diagnostic);

#endif
