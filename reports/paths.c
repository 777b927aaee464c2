#include "reports/paths.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "corpus/case/text.h"

const char *path_folder(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? arena_string(arena, path, slash == path ? 1 : (size_t)(slash - path)) : ".";
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const char *step(Arena *arena, const char *folder, const char *name) {
    if (!*name || strcmp(name, ".") == 0)
        return folder;
    if (strcmp(name, "..") == 0)
        return path_folder(arena, folder);
    return arena_printf(arena, "%s/%s", strcmp(folder, "/") == 0 ? "" : folder, name);
}

static const char *resolved(Arena *arena, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? arena_printf(arena, "%s", real) : path;
}

static const char *absolute(Arena *arena, const char *path, bool follows_links) {
    if (strlen(path) >= PATH_MAX)
        return path; // it names no file
    const char *place = *path == '/' ? "/" : resolved(arena, ".");
    for (char *rest = arena_printf(arena, "%s", path); rest;) {
        place = step(arena, place, strsep(&rest, "/"));
        if (follows_links)
            place = resolved(arena, place);
    }
    return place;
}

const char *path_real(Arena *arena, const char *path) {
    const char *real = resolved(arena, path);
    return real != path ? real : absolute(arena, path, true);
}

const char *path_identity(Arena *arena, const char *path) {
    return step(arena, path_real(arena, path_folder(arena, path)), path_name(path));
}

const char *path_within(const char *folder, const char *path) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(folder, path, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

static const char *between(Arena *arena, const char *folder, const char *path) {
    if (*folder != '/' || *path != '/')
        return path;
    Text way = {arena};
    for (; !path_within(folder, path); folder = path_folder(arena, folder))
        text_add(&way, "../");
    text_add(&way, path_within(folder, path));
    return text_string(&way);
}

const char *path_from(Arena *arena, const char *folder, const char *path) {
    const char *identity = path_identity(arena, path);
    const char *real = between(arena, path_real(arena, folder), identity);
    const char *spelled =
        between(arena, absolute(arena, folder, false), absolute(arena, path, false));
    const char *reached = path_identity(arena, arena_printf(arena, "%s/%s", folder, spelled));
    return strncmp(real, "../", 3) == 0 && strcmp(reached, identity) == 0 ? spelled : real;
}
