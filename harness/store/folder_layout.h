// The names in a campaign folder, for folder.c and folder_save.c alone.
#ifndef EDGEWISE_STORE_FOLDER_LAYOUT_H
#define EDGEWISE_STORE_FOLDER_LAYOUT_H

#include <sys/stat.h>
#include <unistd.h>

#include "harness/store/folder.h"
#include "harness/support/search.h"

// None is named *.json, so that `replay` can take the whole folder.
#define LOCK "campaign.lock"
#define STATE "campaign.state"
#define COVERAGE "campaign.coverage"
#define FINDINGS "findings"
#define SUPERSEDED "superseded"

static inline bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

// 0 if there is no such file.
static inline Moment written_at(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    Moment moment = (Moment)status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1000000;
    return moment > 0 ? moment : 1;
}

static inline const char *inside(Arena *arena, const Folder *folder, const char *name) {
    return search_join(arena, folder->path, name);
}

#endif
