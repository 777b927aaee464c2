#include "harness/support/installed.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reports/escape.h"

static const char *own_folder(Arena *arena) {
    char path[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    const char *slash = length > 0 ? memrchr(path, '/', (size_t)length) : NULL;
    return slash ? arena_string(arena, path, (size_t)(slash - path)) : ".";
}

static const char *first_present(Arena *arena, const char *built, const char *installed,
                                 Diagnostic *diagnostic) {
    const char *folder = own_folder(arena);
    built = arena_printf(arena, "%s/%s", folder, built);
    installed = arena_printf(arena, "%s/../%s", folder, installed);
    if (access(built, R_OK) == 0)
        return built;
    if (access(installed, R_OK) == 0)
        return installed;
    diagnose(diagnostic,
             "found neither %s nor %s; run `make engines`, and `make install` if this edgewise is "
             "an installed one; the one from pip has no engines",
             built, installed);
    return NULL;
}

// A plain `make` leaves the fuzz targets as they were, with yesterday's compiler in them.
static void warn_if_stale(Arena *arena, const char *path) {
    struct stat file, library;
    if (stat(path, &file) == 0 &&
        stat(arena_printf(arena, "%s/libedgewise.a", own_folder(arena)), &library) == 0 &&
        file.st_mtime < library.st_mtime)
        fprintf(stderr, "edgewise: warning: %s is older than the build; run `make engines`\n",
                escape_line(arena, path));
}

const char *installed_engine_file(Arena *arena, const char *name, Diagnostic *diagnostic) {
    const char *path =
        first_present(arena, name, arena_printf(arena, "libexec/edgewise/%s", name), diagnostic);
    if (path && strncmp(name, "fuzz-", strlen("fuzz-")) == 0)
        warn_if_stale(arena, path);
    return path;
}

const char *installed_corpus(Arena *arena, Diagnostic *diagnostic) {
    return first_present(arena, "stored-corpus", "share/edgewise/corpus", diagnostic);
}

bool installed_program(Arena *arena, const char *name) {
    const char *path = getenv("PATH");
    char *folders = arena_printf(arena, "%s", path ? path : "/bin:/usr/bin");
    for (const char *folder; (folder = strsep(&folders, ":"));)
        if (access(arena_printf(arena, "%s/%s", *folder ? folder : ".", name), X_OK) == 0)
            return true;
    return false;
}
