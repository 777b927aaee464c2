// The files of a campaign folder.
#include "harness/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "corpus/case/case_file.h"
#include "corpus/case/files.h"
#include "harness/search.h"

// Neither is named *.json, so that `replay` can take the whole folder.
static const char LOCK[] = "campaign.lock";
static const char STATE[] = "campaign.state";
static const char FINDINGS[] = "findings";
static const char SUPERSEDED[] = "superseded";
static const char VERSION_KEY[] = "edgewise_campaign";

static bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

static bool check_is_ours(Arena *arena, const char *path, Diagnostic *diagnostic) {
    Lines names;
    if (!search_list(arena, path, &names, diagnostic))
        return false;
    return names.count == 0 || exists(search_join(arena, path, LOCK)) ||
           exists(search_join(arena, path, STATE)) ||
           diagnose(diagnostic,
                    "%s is not empty, and is not a campaign folder; choose another with -o", path);
}

static bool take_lock(Arena *arena, Folder *folder, Diagnostic *diagnostic) {
    const char *path = search_join(arena, folder->path, LOCK);
    folder->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (folder->lock >= 0 && flock(folder->lock, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno == EWOULDBLOCK)
        return diagnose(diagnostic, "%s is in use by another campaign; choose another with -o",
                        folder->path);
    return diagnose(diagnostic, "%s: cannot lock: %s", path, strerror(errno));
}

static bool load_state(Arena *arena, Folder *folder, Diagnostic *diagnostic) {
    const char *path = search_join(arena, folder->path, STATE);
    if (!exists(path)) {
        folder->state = cJSON_CreateObject();
        document_set_count(folder->state, VERSION_KEY, FOLDER_FORMAT_VERSION);
        return true;
    }
    Text text = {arena};
    if (!file_read(path, MAX_FILE_BYTES, &text, diagnostic))
        return false;
    folder->state = cJSON_ParseWithOpts(text_string(&text), NULL, true);
    int64_t version = document_count(folder->state, VERSION_KEY);
    if (version < 1)
        return diagnose(diagnostic,
                        "%s is damaged; remove it to keep the findings and count from zero", path);
    return version <= FOLDER_FORMAT_VERSION ||
           diagnose(diagnostic,
                    "%s has format version %lld, and this edgewise reads up to %d; "
                    "use a newer one",
                    folder->path, (long long)version, FOLDER_FORMAT_VERSION);
}

bool folder_open(Folder *folder, const char *path, Diagnostic *diagnostic) {
    *folder = (Folder){path, -1};
    Arena scratch = {0};
    bool opened = folder_make(path, diagnostic) && check_is_ours(&scratch, path, diagnostic) &&
                  take_lock(&scratch, folder, diagnostic) &&
                  load_state(&scratch, folder, diagnostic) &&
                  folder_make(search_join(&scratch, path, FINDINGS), diagnostic);
    arena_free(&scratch);
    if (!opened)
        folder_close(folder);
    return opened;
}

void folder_close(Folder *folder) {
    if (folder->lock >= 0)
        close(folder->lock);
    cJSON_Delete(folder->state);
    *folder = (Folder){folder->path, -1};
}

static int64_t count_or_zero(const cJSON *object, const char *key) {
    int64_t count = document_count(object, key);
    return count < 0 ? 0 : count;
}

uint64_t folder_next_case(const Folder *folder, const char *stream) {
    return (uint64_t)count_or_zero(cJSON_GetObjectItemCaseSensitive(folder->state, "next"), stream);
}

int64_t folder_case_count(const Folder *folder) {
    return count_or_zero(folder->state, "cases");
}

int64_t folder_finding_count(const Folder *folder, const char *id) {
    return count_or_zero(cJSON_GetObjectItemCaseSensitive(folder->state, "counts"), id);
}

bool folder_save(const Folder *folder, const Checkpoint *checkpoint, Diagnostic *diagnostic) {
    cJSON *state = cJSON_Duplicate(folder->state, true);
    document_set_count(state, "cases", folder_case_count(folder) + checkpoint->cases);
    document_set_count(document_section(state, "next"), checkpoint->stream,
                       (int64_t)checkpoint->next_case);
    cJSON *counts = document_section(state, "counts");
    for (int i = 0; i < checkpoint->sighting_count; i++) {
        const Sighting *sighting = &checkpoint->sightings[i];
        document_set_count(counts, sighting->id,
                           folder_finding_count(folder, sighting->id) + sighting->count);
    }
    Arena scratch = {0};
    const char *text = arena_printf(&scratch, "%s\n", document_print(&scratch, state));
    cJSON_Delete(state);
    bool saved =
        file_replace(search_join(&scratch, folder->path, STATE), text, strlen(text), diagnostic);
    arena_free(&scratch);
    return saved;
}

const char *folder_finding_path(Arena *arena, const Folder *folder, const char *id) {
    return search_join(arena, folder->path, arena_printf(arena, "%s/%s.json", FINDINGS, id));
}

bool folder_finding_ids(Arena *arena, const Folder *folder, Lines *ids, Diagnostic *diagnostic) {
    Lines names;
    *ids = (Lines){0};
    if (!search_list(arena, search_join(arena, folder->path, FINDINGS), &names, diagnostic))
        return false;
    for (int i = 0; i < names.count; i++) {
        const char *name = names.lines[i];
        if (strspn(name, "0123456789abcdef") == ID_LENGTH && strcmp(name + ID_LENGTH, ".json") == 0)
            ARENA_PUSH(arena, ids->lines, ids->count, arena_string(arena, name, ID_LENGTH));
    }
    return true;
}

bool folder_load_finding(Arena *arena, const Folder *folder, const char *id, Case *subject,
                         Finding *finding, Diagnostic *diagnostic) {
    const char *path = folder_finding_path(arena, folder, id);
    return case_load(arena, path, subject, diagnostic) &&
           (finding_read(arena, subject, finding) ||
            diagnose(diagnostic, "%s: it has no finding's record", path));
}

// A copy and not a move, so that the finding has a file at every moment.
static bool supersede(Arena *arena, const Folder *folder, const char *id, Diagnostic *diagnostic) {
    Text old = {arena};
    const char *shelf = search_join(arena, folder->path, SUPERSEDED);
    return file_read(folder_finding_path(arena, folder, id), MAX_FILE_BYTES, &old, diagnostic) &&
           folder_make(shelf, diagnostic) &&
           file_replace(arena_printf(arena, "%s/%s-%016llx.json", shelf, id,
                                     (unsigned long long)text_hash(old.bytes, old.length)),
                        old.bytes, old.length, diagnostic);
}

bool folder_save_finding(Arena *arena, const Folder *folder, const Case *subject,
                         const Finding *finding, Diagnostic *diagnostic) {
    const char *id = finding->signature.id, *path = folder_finding_path(arena, folder, id);
    Case recorded = *subject;
    finding_attach(arena, &recorded, finding);
    return (!exists(path) || supersede(arena, folder, id, diagnostic)) &&
           case_save(arena, &recorded, path, diagnostic);
}
