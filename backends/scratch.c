#include "backends/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "backends/external/environment.h"
#include "corpus/case/files.h"

// What the last holder has made impossible to remove should not stop this one.
static bool make_afresh(const char *path, Diagnostic *diagnostic) {
    folder_remove(path, &(Diagnostic){0});
    return folder_make(path, diagnostic);
}

bool scratch_take(Arena *arena, Scratch *scratch, Diagnostic *diagnostic) {
    const char *cache = environment_cache(arena, diagnostic);
    if (!cache || !folder_make(arena_printf(arena, "%s/scratch", cache), diagnostic))
        return false;
    for (int number = 0;; number++) {
        const char *path = arena_printf(arena, "%s/scratch/%d", cache, number);
        int lock = open(arena_printf(arena, "%s.lock", path), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0) {
            if (make_afresh(path, diagnostic)) {
                *scratch = (Scratch){path, lock};
                return true;
            }
            close(lock);
            return false;
        }
        int cause = errno;
        if (lock >= 0)
            close(lock);
        if (cause != EWOULDBLOCK)
            return diagnose(diagnostic, "%s: cannot lock: %s", path, strerror(cause));
    }
}

void scratch_give_back(Scratch *scratch) {
    if (!scratch->path)
        return;
    folder_remove(scratch->path, &(Diagnostic){0});
    close(scratch->lock);
    scratch->path = NULL;
}
