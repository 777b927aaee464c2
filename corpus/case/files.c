#include "corpus/case/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MEBIBYTE = 1 << 20 };

static bool diagnose_errno(Diagnostic *diagnostic, const char *path, const char *action) {
    return diagnose(diagnostic, "%s: cannot %s: %s", path, action, strerror(errno));
}

static bool diagnose_size(Diagnostic *diagnostic, const char *path, size_t limit) {
    bool round = limit && limit % MEBIBYTE == 0;
    return diagnose(diagnostic, "%s: the file is too large: the limit is %zu %s", path,
                    round ? limit / MEBIBYTE : limit, round ? "MiB" : "bytes");
}

static bool read_to_end(int file, const char *path, size_t limit, Text *contents,
                        Diagnostic *diagnostic) {
    struct stat status;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && (size_t)status.st_size > limit)
        return diagnose_size(diagnostic, path, limit);
    for (size_t total = 0; total <= limit;) {
        char chunk[1 << 16];
        ssize_t got = TEMP_FAILURE_RETRY(read(file, chunk, sizeof chunk));
        if (got < 0)
            return diagnose_errno(diagnostic, path, "read");
        if (got == 0)
            return true;
        text_add_bytes(contents, chunk, (size_t)got);
        total += (size_t)got;
    }
    return diagnose_size(diagnostic, path, limit);
}

bool file_read(const char *path, size_t limit, Text *contents, Diagnostic *diagnostic) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return diagnose_errno(diagnostic, path, "read");
    bool done = read_to_end(file, path, limit, contents, diagnostic);
    close(file);
    return done;
}

// From here on, a function that fails leaves the cause in errno.

static bool write_all(int file, const char *bytes, size_t length) {
    while (length) {
        ssize_t put = TEMP_FAILURE_RETRY(write(file, bytes, length));
        if (put < 0)
            return false;
        bytes += put;
        length -= (size_t)put;
    }
    return true;
}

static bool close_after(int file, bool written) {
    int cause = errno;
    bool closed = close(file) == 0;
    if (!written)
        errno = cause;
    return written && closed;
}

static const char *beside(Arena *arena, const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    return arena_printf(arena, "%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, name);
}

// Where a chain of symbolic links ends, whether or not a file is there yet.
static const char *follow_links(Arena *arena, const char *path) {
    for (int followed = 0; followed < MAX_LINKS; followed++) {
        char *target = arena_alloc(arena, PATH_MAX + 1);
        if (readlink(path, target, PATH_MAX) < 0)
            break;
        path = target[0] == '/' ? target : beside(arena, path, target);
    }
    return path;
}

// `old` is NULL where there is no file to lose, which saves the wait for the disk.
static bool write_and_rename(Arena *arena, const char *path, const struct stat *old,
                             const void *bytes, size_t length) {
    const char *draft;
    int file, attempt = 0;
    do {
        draft = beside(arena, path, arena_printf(arena, ".edgewise-%d-%d", getpid(), attempt++));
        file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666);
    } while (file < 0 && errno == EEXIST);
    if (file < 0)
        return false;
    if (old) {
        // Best effort: only root may give a file away, and some file systems have no modes.
        (void)!fchown(file, old->st_uid, old->st_gid);
        (void)fchmod(file, old->st_mode & 07777);
    }
    if (close_after(file, write_all(file, bytes, length) && (!old || fsync(file) == 0)) &&
        rename(draft, path) == 0)
        return true;
    int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

static bool replace(Arena *arena, const char *path, const void *bytes, size_t length) {
    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT &&
               write_and_rename(arena, follow_links(arena, path), NULL, bytes, length);
    if (S_ISREG(old.st_mode))
        return access(path, W_OK) == 0 &&
               write_and_rename(arena, follow_links(arena, path), &old, bytes, length);
    int file = open(path, O_WRONLY | O_CLOEXEC); // a pipe or a device must stay what it is
    return file >= 0 && close_after(file, write_all(file, bytes, length));
}

bool file_replace(const char *path, const void *bytes, size_t length, Diagnostic *diagnostic) {
    Arena arena = {0};
    bool done = replace(&arena, path, bytes, length) || diagnose_errno(diagnostic, path, "write");
    arena_free(&arena);
    return done;
}

static bool make_one_folder(const char *path) {
    struct stat status;
    if (mkdir(path, 0777) == 0)
        return true;
    int cause = errno == EEXIST ? ENOTDIR : errno;
    bool there = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    errno = cause;
    return there;
}

bool folder_make(const char *path, Diagnostic *diagnostic) {
    Arena arena = {0};
    bool made = true;
    for (size_t end = 0; made && path[end]; end++)
        if (end && path[end] == '/')
            made = make_one_folder(arena_string(&arena, path, end));
    made = (made && make_one_folder(path)) || diagnose_errno(diagnostic, path, "make the folder");
    arena_free(&arena);
    return made;
}
