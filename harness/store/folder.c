// Opening and reading a campaign folder. folder_save.c writes it.
#include "harness/store/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "corpus/case/case_file.h"
#include "corpus/case/files.h"
#include "harness/store/folder_layout.h"

enum { MOST_STATE_BYTES = 1 << 30 };

const char *folder_file_named(Arena *arena, const Folder *folder, const char *id) {
    return inside(arena, folder, arena_printf(arena, "%s/%s.json", FINDINGS, id));
}

static const char *present_id(const Folder *folder, const char *id) {
    const Entry *entry = catalog_find(&folder->catalog, id);
    return entry ? entry->finding.signature.id : id;
}

const char *folder_finding_path(Arena *arena, const Folder *folder, const char *id) {
    return folder_file_named(arena, folder, present_id(folder, id));
}

bool folder_finding_ids(Arena *arena, const Folder *folder, Lines *ids, Diagnostic *diagnostic) {
    Lines names = {0};
    const char *path = inside(arena, folder, FINDINGS);
    *ids = (Lines){0};
    // An archive may leave out a folder that is empty.
    if (exists(path) && !search_list(arena, path, &names, diagnostic))
        return false;
    for (int i = 0; i < names.count; i++) {
        const char *name = names.lines[i], *id = arena_string(arena, name, strcspn(name, "."));
        if (finding_is_id(id) && strcmp(name + ID_LENGTH, ".json") == 0)
            ARENA_PUSH(arena, ids->lines, ids->count, id);
    }
    return true;
}

static bool load_file(Arena *arena, const Folder *folder, const char *id, Case *subject,
                      Finding *finding, Diagnostic *diagnostic) {
    const char *path = folder_file_named(arena, folder, id);
    if (!case_load(arena, path, subject, diagnostic))
        return false;
    if (!finding_read(arena, subject, finding))
        return diagnose(diagnostic, "%s: it has no finding's record", path);
    finding->signature.id = arena_printf(arena, "%s", id);
    return true;
}

bool folder_load_finding(Arena *arena, const Folder *folder, const char *id, Case *subject,
                         Finding *finding, Diagnostic *diagnostic) {
    return load_file(arena, folder, present_id(folder, id), subject, finding, diagnostic);
}

// Where the state has none, the file came after the state was last saved, or before it had tracks.
static Track track_for(const Folder *folder, const Finding *finding, Moment found) {
    const Track *known = history_track(&folder->history, finding->signature.id);
    for (int i = 0; !known && i < finding->aliases.count; i++)
        known = history_track(&folder->history, finding->aliases.lines[i]);
    if (known)
        return *known;
    Track track = {.news = folder->history.since > 0 ? NEWS_FOUND : NEWS_NONE};
    track_add(&track, (Checkup){found, true, finding->version ? finding->version : ""});
    return track;
}

Entry *folder_take_in(Folder *folder, const char *id, Moment now) {
    Entry loaded = {0}, *entry = catalog_find(&folder->catalog, id);
    Diagnostic cause;
    if (!folder_load_finding(&folder->arena, folder, id, &loaded.subject, &loaded.finding, &cause))
        return NULL;
    if (entry) {
        entry->subject = loaded.subject;
        entry->finding = loaded.finding;
        return entry;
    }
    loaded.track = track_for(folder, &loaded.finding, now);
    return catalog_add(&folder->arena, &folder->catalog, &loaded);
}

static bool load_findings(Folder *folder, Diagnostic *diagnostic) {
    Arena *arena = &folder->arena;
    Lines ids;
    if (!folder_finding_ids(arena, folder, &ids, diagnostic))
        return false;
    History waiting = {0}; // for a file to be mended
    for (int i = 0; i < ids.count; i++) {
        const char *id = ids.lines[i];
        Entry entry = {0};
        Diagnostic cause;
        if (load_file(arena, folder, id, &entry.subject, &entry.finding, &cause)) {
            entry.track =
                track_for(folder, &entry.finding, written_at(folder_file_named(arena, folder, id)));
            catalog_add(arena, &folder->catalog, &entry);
            continue;
        }
        ARENA_PUSH(arena, folder->unreadable.lines, folder->unreadable.count,
                   arena_printf(arena, "%s", cause.message));
        const Track *track = history_track(&folder->history, id);
        if (track)
            ARENA_PUSH(arena, waiting.tracks, waiting.track_count, *track);
    }
    folder->history.tracks = waiting.tracks;
    folder->history.track_count = waiting.track_count;
    return true;
}

static bool load_state(Arena *scratch, Folder *folder, Diagnostic *diagnostic) {
    const char *path = inside(scratch, folder, STATE);
    Text text = {scratch};
    Diagnostic cause;
    if (!exists(path))
        return true;
    if (!file_read(path, MOST_STATE_BYTES, &text, diagnostic))
        return false;
    if (!history_read(&folder->arena, text_string(&text), &folder->history, &cause))
        return diagnose(diagnostic, "%s %s", path, cause.message);
    folder->totals = history_sum(&folder->arena, &folder->history, 0);
    return true;
}

static bool load_coverage(Arena *scratch, Folder *folder, Diagnostic *diagnostic) {
    const char *path = inside(scratch, folder, COVERAGE);
    Text text = {scratch};
    if (!exists(path))
        return true;
    if (!file_read(path, MOST_STATE_BYTES, &text, diagnostic))
        return false;
    cJSON *document = cJSON_ParseWithOpts(text_string(&text), NULL, true);
    if (!document)
        return diagnose(diagnostic, "%s is damaged; remove it to count coverage from zero", path);
    coverage_read(&folder->arena, document, &folder->coverage);
    folder->coverage.changed = false;
    cJSON_Delete(document);
    return true;
}

static bool load(Arena *scratch, Folder *folder, Diagnostic *diagnostic) {
    return load_state(scratch, folder, diagnostic) && load_coverage(scratch, folder, diagnostic) &&
           load_findings(folder, diagnostic);
}

// An empty folder is a campaign that has yet to begin.
static bool check_is_ours(Arena *arena, const Folder *folder, const char *advice,
                          Diagnostic *diagnostic) {
    Lines names;
    if (!search_list(arena, folder->path, &names, diagnostic))
        return false;
    return names.count == 0 || exists(inside(arena, folder, LOCK)) ||
           exists(inside(arena, folder, STATE)) ||
           diagnose(diagnostic, "%s is not empty, and is not a campaign folder%s", folder->path,
                    advice);
}

static bool take_lock(Arena *arena, Folder *folder, Diagnostic *diagnostic) {
    const char *path = inside(arena, folder, LOCK);
    folder->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (folder->lock >= 0 && flock(folder->lock, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno == EWOULDBLOCK)
        return diagnose(diagnostic, "%s is in use by another campaign; choose another with -o",
                        folder->path);
    return diagnose(diagnostic, "%s: cannot lock: %s", path, strerror(errno));
}

bool folder_open(Folder *folder, const char *path, Diagnostic *diagnostic) {
    *folder = (Folder){path, -1};
    Arena scratch = {0};
    bool opened = folder_make(path, diagnostic) &&
                  check_is_ours(&scratch, folder, "; choose another with -o", diagnostic) &&
                  take_lock(&scratch, folder, diagnostic) && load(&scratch, folder, diagnostic) &&
                  folder_make(inside(&scratch, folder, FINDINGS), diagnostic);
    if (opened) {
        durable_sweep(path);
        durable_sweep(inside(&scratch, folder, FINDINGS));
        durable_sweep(inside(&scratch, folder, SUPERSEDED));
    } else {
        folder_close(folder);
    }
    arena_free(&scratch);
    return opened;
}

bool folder_read(Folder *folder, const char *path, Diagnostic *diagnostic) {
    *folder = (Folder){path, -1};
    Arena scratch = {0};
    bool read =
        check_is_ours(&scratch, folder, "", diagnostic) && load(&scratch, folder, diagnostic);
    arena_free(&scratch);
    if (!read)
        folder_close(folder);
    return read;
}

void folder_close(Folder *folder) {
    if (folder->lock >= 0)
        close(folder->lock);
    arena_free(&folder->arena);
    *folder = (Folder){folder->path, -1};
}

bool folder_has_begun(const Folder *folder) {
    return folder->history.run_count > 0 || folder->catalog.count > 0;
}

int64_t folder_case_count(const Folder *folder) {
    return folder->totals.cases;
}
