#include "harness/support/durable.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "corpus/case/files.h"
#include "harness/support/search.h"

// file_replace names its drafts so, too.
static const char DRAFT[] = ".edgewise-";

static bool write_out(int file, const char *bytes, size_t length) {
    while (length > 0) {
        ssize_t put = TEMP_FAILURE_RETRY(write(file, bytes, length));
        if (put < 0)
            return false;
        bytes += put;
        length -= (size_t)put;
    }
    return fsync(file) == 0;
}

// A link cannot replace a file, so one that is there already takes a step more.
static bool give_name(Arena *arena, int file, const char *folder, const char *path) {
    const char *nameless = arena_printf(arena, "/proc/self/fd/%d", file);
    if (linkat(AT_FDCWD, nameless, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0)
        return true;
    const char *draft = arena_printf(arena, "%s/%s%d", folder, DRAFT, getpid());
    if (errno != EEXIST || linkat(AT_FDCWD, nameless, AT_FDCWD, draft, AT_SYMLINK_FOLLOW) != 0)
        return false;
    if (rename(draft, path) == 0)
        return true;
    unlink(draft);
    return false;
}

static bool write_nameless(Arena *arena, const char *path, const void *bytes, size_t length) {
    struct stat old;
    bool replaces = lstat(path, &old) == 0;
    if (replaces && (!S_ISREG(old.st_mode) || access(path, W_OK) != 0))
        return false;
    const char *folder = dirname(arena_string(arena, path, strlen(path)));
    int file = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (file < 0)
        return false;
    if (replaces) {
        // Best effort: only root may give a file away.
        (void)!fchown(file, old.st_uid, old.st_gid);
        (void)fchmod(file, old.st_mode & 07777);
    }
    bool written = write_out(file, bytes, length) && give_name(arena, file, folder, path);
    close(file);
    return written;
}

// Whatever stands in the way, file_replace either gets round it or names it.
bool durable_write(const char *path, const void *bytes, size_t length, Diagnostic *diagnostic) {
    Arena scratch = {0};
    bool written = write_nameless(&scratch, path, bytes, length);
    arena_free(&scratch);
    return written || file_replace(path, bytes, length, diagnostic);
}

void durable_sweep(const char *folder) {
    Arena scratch = {0};
    Lines names = {0};
    Diagnostic absent;
    search_list(&scratch, folder, &names, &absent);
    for (int i = 0; i < names.count; i++)
        if (strncmp(names.lines[i], DRAFT, strlen(DRAFT)) == 0)
            unlink(search_join(&scratch, folder, names.lines[i]));
    arena_free(&scratch);
}
