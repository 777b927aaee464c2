// The names in a campaign folder, for the files of store/ alone.
#ifndef EDGEWISE_STORE_FOLDER_LAYOUT_H
#define EDGEWISE_STORE_FOLDER_LAYOUT_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

// None is named *.json, so that `replay` can take the whole folder.
#define LOCK "campaign.lock"
#define STATE "campaign.state"
#define COVERAGE "campaign.coverage"
#define REACH "campaign.reach"
#define FEEDBACK "campaign.feedback"
#define FINDINGS "findings"
#define PENDING "pending"
#define SUPERSEDED "superseded"

static inline bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

// In milliseconds since 1970; 0 if there is no such file.
static inline int64_t written_at(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    int64_t moment = (int64_t)status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1000000;
    return moment > 0 ? moment : 1;
}

#endif
