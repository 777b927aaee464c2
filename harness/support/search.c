// The recursive search for case files.
#include "harness/support/search.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/support/saved_names.h"

typedef struct {
    Arena *arena;
    Search search;
    void *visited; // a tsearch tree of "device:inode"
    bool in_campaign;
} Walk;

const char *search_join(Arena *arena, const char *folder, const char *name) {
    size_t length = strlen(folder);
    return arena_printf(arena, "%s%s%s", folder, length && folder[length - 1] == '/' ? "" : "/",
                        name);
}

static int is_entry(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

bool search_list(Arena *arena, const char *folder, Lines *names, Diagnostic *diagnostic) {
    struct dirent **entries;
    // edgewise never sets a locale, so alphasort is byte order.
    int count = scandir(folder, &entries, is_entry, alphasort);
    if (count < 0)
        return diagnose(diagnostic, "%s: %s", folder, strerror(errno));
    *names = (Lines){count, ARENA_ARRAY(arena, const char *, count)};
    for (int i = 0; i < count; i++) {
        names->lines[i] = arena_printf(arena, "%s", entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return true;
}

bool search_reach(const char *path, struct stat *status, Diagnostic *diagnostic) {
    if (stat(path, status) == 0)
        return true;
    const char *cause = strerror(errno);
    char target[PATH_MAX] = {0};
    if (readlink(path, target, sizeof target - 1) < 0)
        return diagnose(diagnostic, "%s: %s", path, cause);
    return diagnose(diagnostic, "%s: cannot follow the link to %s: %s", path, target, cause);
}

static bool ends_with(const char *name, const char *suffix) {
    size_t length = strlen(name), suffix_length = strlen(suffix);
    return length >= suffix_length && strcasecmp(name + length - suffix_length, suffix) == 0;
}

bool search_is_case_name(const char *name) {
    return ends_with(name, ".json") || ends_with(name, ".json.gz");
}

static void add(Walk *walk, const char *path, const char *error) {
    ARENA_PUSH(walk->arena, walk->search.found, walk->search.count, (Found){path, error});
}

static void add_error(Walk *walk, const char *path, const char *cause) {
    add(walk, path, arena_printf(walk->arena, "%s: %s", path, cause));
}

static int compare_keys(const void *a, const void *b) {
    return strcmp(a, b);
}

static void keep_key(void *key) {
    (void)key; // it is in the arena
}

static bool is_first_visit(Walk *walk, const struct stat *folder) {
    const char *key = arena_printf(walk->arena, "%llx:%llx", (unsigned long long)folder->st_dev,
                                   (unsigned long long)folder->st_ino);
    const char *const *stored = tsearch(key, &walk->visited, compare_keys);
    if (!stored)
        bug("out of memory");
    return *stored == key;
}

// As the drafts of a running campaign do.
static bool has_vanished(const char *path) {
    struct stat status;
    return lstat(path, &status) != 0 && errno == ENOENT;
}

static void visit_folder(Walk *walk, const char *path, const struct stat *status);

static void visit_entry(Walk *walk, const char *path) {
    bool named_as_case =
        search_is_case_name(path) || (!walk->in_campaign && is_saved_by_engine(path));
    struct stat status;
    Diagnostic cause;
    if (!search_reach(path, &status, &cause)) {
        // Whatever its name, a dead link may have led to a folder of cases.
        if (named_as_case || !has_vanished(path))
            add(walk, path, arena_printf(walk->arena, "%s", cause.message));
    } else if (S_ISDIR(status.st_mode)) {
        visit_folder(walk, path, &status);
    } else if (!named_as_case || is_engine_marker(path)) {
        walk->search.skipped++;
    } else if (S_ISREG(status.st_mode)) {
        add(walk, path, NULL);
    } else {
        add_error(walk, path, "not a regular file");
    }
}

static void visit_folder(Walk *walk, const char *path, const struct stat *status) {
    if (!is_first_visit(walk, status))
        return;
    Lines names = {0};
    Diagnostic diagnostic;
    if (!search_list(walk->arena, path, &names, &diagnostic))
        add(walk, path, arena_printf(walk->arena, "%s", diagnostic.message));
    // A campaign folder stands for its findings, and not for the corpus that it keeps.
    bool was_in_campaign = walk->in_campaign;
    walk->in_campaign |= access(search_join(walk->arena, path, "campaign.state"), F_OK) == 0;
    for (int i = 0; i < names.count; i++)
        visit_entry(walk, search_join(walk->arena, path, names.lines[i]));
    walk->in_campaign = was_in_campaign;
}

// A folder that was named and has no cases is most likely the wrong folder, or a failed checkout.
static void visit_named_folder(Walk *walk, const char *path, const struct stat *status) {
    Search before = walk->search;
    visit_folder(walk, path, status);
    if (walk->search.count == before.count)
        add_error(walk, path,
                  arena_printf(walk->arena, "no cases (*.json, *.json.gz); other files skipped: %d",
                               walk->search.skipped - before.skipped));
    tdestroy(walk->visited, keep_key);
    walk->visited = NULL;
}

Search search_cases(Arena *arena, const Lines *paths) {
    Walk walk = {arena};
    for (int i = 0; i < paths->count; i++) {
        struct stat status;
        if (stat(paths->lines[i], &status) == 0 && S_ISDIR(status.st_mode))
            visit_named_folder(&walk, paths->lines[i], &status);
        else
            add(&walk, paths->lines[i], NULL); // loading it will tell what is wrong
    }
    return walk.search;
}
