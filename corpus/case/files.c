#include "corpus/case/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MOST_OPEN_FOLDERS = 16, MEBIBYTE = 1 << 20 };
static const char DRAFT_PREFIX[] = ".edgewise-";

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

typedef struct {
    const void *bytes;
    size_t length;
    bool durable;
    const struct stat *old; // NULL where there is no file to lose
} Draft;

static bool fill(int file, const Draft *draft) {
    if (draft->old) {
        // Best effort: only root may give a file away, and some file systems have no modes.
        (void)!fchown(file, draft->old->st_uid, draft->old->st_gid);
        (void)fchmod(file, draft->old->st_mode & 07777);
    }
    bool waits_for_disk = draft->durable || draft->old;
    return write_all(file, draft->bytes, draft->length) && (!waits_for_disk || fsync(file) == 0);
}

static const char *draft_name(Arena *arena, const char *path, int attempt) {
    return beside(arena, path, arena_printf(arena, "%s%d-%d", DRAFT_PREFIX, getpid(), attempt));
}

// A draft that is not `whole`, or that cannot take the path, is removed.
static bool put_in_place(const char *name, bool whole, const char *path) {
    if (whole && rename(name, path) == 0)
        return true;
    int cause = errno;
    unlink(name);
    errno = cause;
    return false;
}

static bool write_named(Arena *arena, const char *path, const Draft *draft) {
    const char *name;
    int file, attempt = 0;
    do {
        name = draft_name(arena, path, attempt++);
        file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, draft->old ? 0600 : 0666);
    } while (file < 0 && errno == EEXIST);
    return file >= 0 && put_in_place(name, close_after(file, fill(file, draft)), path);
}

// A link cannot replace a file, so one that is there already takes a step more.
static bool write_nameless(Arena *arena, const char *path, const Draft *draft) {
    int file = open(beside(arena, path, "."), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (file < 0)
        return false;
    const char *nameless = arena_printf(arena, "/proc/self/fd/%d", file);
    const char *name = draft->old ? draft_name(arena, path, 0) : path;
    return close_after(file,
                       fill(file, draft) &&
                           linkat(AT_FDCWD, nameless, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0 &&
                           (!draft->old || put_in_place(name, true, path)));
}

// Some file systems, such as NFS, have no nameless files.
static bool write_regular(Arena *arena, const char *path, const Draft *draft) {
    path = follow_links(arena, path);
    return (draft->durable && write_nameless(arena, path, draft)) ||
           write_named(arena, path, draft);
}

static bool write_whole(Arena *arena, const char *path, Draft draft) {
    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT && write_regular(arena, path, &draft);
    draft.old = &old;
    if (S_ISREG(old.st_mode))
        return access(path, W_OK) == 0 && write_regular(arena, path, &draft);
    int file = open(path, O_WRONLY | O_CLOEXEC); // a pipe or a device must stay what it is
    return file >= 0 && close_after(file, write_all(file, draft.bytes, draft.length));
}

static bool replace(const char *path, Draft draft, Diagnostic *diagnostic) {
    Arena arena = {0};
    bool done = write_whole(&arena, path, draft) || diagnose_errno(diagnostic, path, "write");
    arena_free(&arena);
    return done;
}

bool file_replace(const char *path, const void *bytes, size_t length, Diagnostic *diagnostic) {
    return replace(path, (Draft){bytes, length}, diagnostic);
}

bool durable_write(const char *path, const void *bytes, size_t length, Diagnostic *diagnostic) {
    return replace(path, (Draft){bytes, length, .durable = true}, diagnostic);
}

void durable_sweep(const char *folder) {
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    for (const struct dirent *entry = readdir(entries); entry; entry = readdir(entries))
        if (strncmp(entry->d_name, DRAFT_PREFIX, strlen(DRAFT_PREFIX)) == 0)
            unlinkat(dirfd(entries), entry->d_name, 0);
    closedir(entries);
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

// What cannot be removed shows at the top, as a folder that is not empty.
static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind;
    return remove(path) != 0 && walk->level == 0;
}

bool folder_remove(const char *path, Diagnostic *diagnostic) {
    return nftw(path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0 ||
           errno == ENOENT || diagnose_errno(diagnostic, path, "remove");
}
