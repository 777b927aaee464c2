#include "backends/reproducer.h"

#include <string.h>

#include "corpus/case/files.h"

bool reproducer_write(Reproducer *reproducer, const char *name, const void *bytes, size_t length,
                      Diagnostic *diagnostic) {
    Arena *arena = reproducer->arena;
    const char *path = arena_printf(arena, "%s/%s", reproducer->folder, name);
    const char *folder = arena_string(arena, path, (size_t)(strrchr(path, '/') - path));
    if (!folder_make(folder, diagnostic) || !file_replace(path, bytes, length, diagnostic))
        return false;
    ARENA_PUSH(arena, reproducer->files.lines, reproducer->files.count,
               arena_printf(arena, "%s", name));
    return true;
}
