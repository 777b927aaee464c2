#include "backends/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "backends/external/environment.h"
#include "corpus/case/files.h"

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status;
    (void)type;
    if (walk->level > 0)
        remove(path);
    return 0;
}

static void empty_folder(const char *path) {
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

bool scratch_take(Arena *arena, Scratch *scratch, Diagnostic *diagnostic) {
    const char *cache = environment_cache(arena, diagnostic);
    for (int number = 0; cache; number++) {
        const char *path = arena_printf(arena, "%s/scratch/%d", cache, number);
        if (!folder_make(path, diagnostic))
            return false;
        int lock = open(arena_printf(arena, "%s.lock", path), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0) {
            empty_folder(path);
            *scratch = (Scratch){path, lock};
            return true;
        }
        int cause = errno;
        if (lock >= 0)
            close(lock);
        if (cause != EWOULDBLOCK)
            return diagnose(diagnostic, "%s: cannot lock: %s", path, strerror(cause));
    }
    return false;
}

void scratch_give_back(Scratch *scratch) {
    if (!scratch->path)
        return;
    empty_folder(scratch->path);
    close(scratch->lock);
    scratch->path = NULL;
}
