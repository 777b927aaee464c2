#include "harness/store/corpus_store.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "corpus/case/files.h"
#include "harness/support/search.h"

// `twin` is NULL, or a file with these bytes that nothing will change: a link to it saves the disk
// a write.
static bool add(const char *folder, const void *bytes, size_t length, const char *twin,
                Diagnostic *diagnostic) {
    Arena scratch = {0};
    const char *path = arena_printf(&scratch, "%s/case-%016llx", folder,
                                    (unsigned long long)text_hash(bytes, length));
    bool added = access(path, F_OK) == 0 || (twin && link(twin, path) == 0) ||
                 file_replace(path, bytes, length, diagnostic);
    arena_free(&scratch);
    return added;
}

bool corpus_store_add(const char *folder, const void *bytes, size_t length,
                      Diagnostic *diagnostic) {
    return add(folder, bytes, length, NULL, diagnostic);
}

// An engine that was killed may leave an empty file.
static bool add_file(const char *folder, const char *path, bool may_link, Diagnostic *diagnostic) {
    Arena scratch = {0};
    Text contents = {&scratch};
    bool added = file_read(path, MAX_FILE_BYTES, &contents, diagnostic) &&
                 (contents.length == 0 ||
                  add(folder, contents.bytes, contents.length, may_link ? path : NULL, diagnostic));
    arena_free(&scratch);
    return added;
}

bool corpus_store_add_all(const char *folder, const char *from, Diagnostic *diagnostic) {
    Arena scratch = {0};
    Search search = search_cases(&scratch, &(Lines){1, &from});
    bool added = true;
    for (const Found *found = search.found; added && found < search.found + search.count; found++)
        added = found->error ? diagnose(diagnostic, "%s", found->error)
                             : add_file(folder, found->path, false, diagnostic);
    arena_free(&scratch);
    return added;
}

bool corpus_store_link_all(const char *folder, const char *from, Diagnostic *diagnostic) {
    Arena scratch = {0};
    Lines names;
    bool added = search_list(&scratch, from, &names, diagnostic);
    for (int i = 0; added && i < names.count; i++) {
        const char *path = search_join(&scratch, from, names.lines[i]);
        added = linkat(AT_FDCWD, path, AT_FDCWD, search_join(&scratch, folder, names.lines[i]),
                       AT_SYMLINK_FOLLOW) == 0 ||
                add_file(folder, path, false, diagnostic);
    }
    arena_free(&scratch);
    return added;
}

bool corpus_store_check(const char *folder, Diagnostic *diagnostic) {
    Arena scratch = {0};
    Lines names;
    struct stat status;
    bool sound = search_list(&scratch, folder, &names, diagnostic);
    for (int i = 0; sound && i < names.count; i++)
        sound = search_reach(search_join(&scratch, folder, names.lines[i]), &status, diagnostic);
    arena_free(&scratch);
    return sound;
}

static bool list_if_present(Arena *arena, const char *folder, Lines *names,
                            Diagnostic *diagnostic) {
    *names = (Lines){0};
    return access(folder, F_OK) != 0 || search_list(arena, folder, names, diagnostic);
}

static bool add_queue(Arena *arena, const char *folder, const char *queue, Diagnostic *diagnostic) {
    Lines names;
    bool added = list_if_present(arena, queue, &names, diagnostic);
    for (int i = 0; added && i < names.count; i++) {
        const char *name = names.lines[i];
        if (strncmp(name, "id:", 3) == 0 && !strstr(name, ",orig:"))
            added = add_file(folder, search_join(arena, queue, name), true, diagnostic);
    }
    return added;
}

bool corpus_store_add_queues(const char *folder, const char *work, Diagnostic *diagnostic) {
    Arena scratch = {0};
    const char *afl = search_join(&scratch, work, STORE_AFL);
    Lines instances;
    bool added = list_if_present(&scratch, afl, &instances, diagnostic);
    for (int i = 0; added && i < instances.count; i++)
        added =
            add_queue(&scratch, folder,
                      arena_printf(&scratch, "%s/%s/queue", afl, instances.lines[i]), diagnostic);
    arena_free(&scratch);
    return added;
}
