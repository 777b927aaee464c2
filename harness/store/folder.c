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
#include "harness/support/search.h"
#include "reports/identity.h"
#include "reports/paths.h"

enum { MOST_STATE_BYTES = 1 << 30 };

const char *folder_inside(Arena *arena, const Folder *folder, const char *name) {
    return search_join(arena, folder->path, name);
}

const char *folder_file_named(Arena *arena, const Folder *folder, const char *id) {
    return folder_inside(arena, folder, arena_printf(arena, "%s/%s.json", FINDINGS, id));
}

const char *folder_finding_path(Arena *arena, const Folder *folder, const char *id) {
    const Entry *entry = catalog_find(&folder->catalog, id);
    const char *path = folder_file_named(arena, folder, entry ? entry->finding.signature.id : id);
    return entry && entry->odd_path && !exists(path) ? entry->odd_path : path;
}

bool folder_list(Arena *arena, const Folder *folder, const char *part, Lines *names,
                 Diagnostic *diagnostic) {
    const char *path = folder_inside(arena, folder, part);
    struct stat status;
    *names = (Lines){0};
    // An archive may leave out a folder that is empty. A link that leads nowhere is another matter.
    return lstat(path, &status) != 0 || search_list(arena, path, names, diagnostic);
}

// NULL unless the name is an id and an ending.
static const char *id_in_name(Arena *arena, const char *name) {
    const char *id = arena_string(arena, name, strcspn(name, "."));
    return finding_is_id(id) ? id : NULL;
}

static bool load_file(Arena *arena, const char *path, Case *subject, Finding *finding,
                      Diagnostic *diagnostic) {
    if (!case_load(arena, path, subject, diagnostic))
        return false;
    const char *id = id_in_name(arena, path_name(path));
    if (!finding_read(arena, subject, finding) || (!id && !finding_is_id(finding->signature.id)))
        return diagnose(diagnostic, "%s: it has no finding's record", path);
    finding->signature.id = id ? id : finding->signature.id;
    identity_migrate(arena, finding, subject);
    return true;
}

bool folder_load_finding(Arena *arena, const Folder *folder, const char *id, Case *subject,
                         Finding *finding, Diagnostic *diagnostic) {
    return load_file(arena, folder_finding_path(arena, folder, id), subject, finding, diagnostic);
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
    if (entry)
        return catalog_replace(&folder->arena, &folder->catalog, entry, &loaded.subject,
                               &loaded.finding);
    loaded.track = track_for(folder, &loaded.finding, now);
    return catalog_add(&folder->arena, &folder->catalog, &loaded);
}

// A finding stays one if its file is gzipped or renamed. `waiting` gets the track of one that
// cannot be read, for when its file is mended.
static void load_finding(Folder *folder, const char *path, History *waiting) {
    Arena *arena = &folder->arena;
    Entry entry = {0};
    Diagnostic cause;
    if (load_file(arena, path, &entry.subject, &entry.finding, &cause)) {
        if (strcmp(path, folder_file_named(arena, folder, entry.finding.signature.id)) != 0)
            entry.odd_path = path;
        entry.track = track_for(folder, &entry.finding, written_at(path));
        catalog_add(arena, &folder->catalog, &entry);
        return;
    }
    const char *id = id_in_name(arena, path_name(path));
    if (!id && case_load(arena, path, &entry.subject, &(Diagnostic){0}))
        return; // a case of the user's own
    ARENA_PUSH(arena, folder->unreadable.lines, folder->unreadable.count,
               arena_printf(arena, "%s", cause.message));
    const Track *track = id ? history_track(&folder->history, id) : NULL;
    if (track)
        ARENA_PUSH(arena, waiting->tracks, waiting->track_count, *track);
}

// One that is compressed in a way that we cannot read must not pass for none.
static bool may_be_finding(Arena *arena, const char *name) {
    static const char *const COMPRESSED[] = {".json.bz2", ".json.xz", ".json.zip", ".json.zst"};
    for (int i = 0; i < COUNT_OF(COMPRESSED); i++)
        if (id_in_name(arena, name) && strcmp(name + ID_LENGTH, COMPRESSED[i]) == 0)
            return true;
    return *name != '.' && search_is_case_name(name);
}

static bool load_findings(Folder *folder, Diagnostic *diagnostic) {
    Arena *arena = &folder->arena;
    Lines names;
    if (!folder_list(arena, folder, FINDINGS, &names, diagnostic))
        return false;
    History waiting = {0};
    for (int i = 0; i < names.count; i++)
        if (may_be_finding(arena, names.lines[i]))
            load_finding(folder,
                         search_join(arena, folder_inside(arena, folder, FINDINGS), names.lines[i]),
                         &waiting);
    folder->history.tracks = waiting.tracks;
    folder->history.track_count = waiting.track_count;
    return true;
}

static bool load_state(Arena *scratch, Folder *folder, Diagnostic *diagnostic) {
    const char *path = folder_inside(scratch, folder, STATE);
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
    const char *path = folder_inside(scratch, folder, COVERAGE);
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
    return names.count == 0 || exists(folder_inside(arena, folder, LOCK)) ||
           exists(folder_inside(arena, folder, STATE)) ||
           diagnose(diagnostic, "%s is not empty, and is not a campaign folder%s", folder->path,
                    advice);
}

static bool take_lock(Arena *arena, Folder *folder, Diagnostic *diagnostic) {
    const char *path = folder_inside(arena, folder, LOCK);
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
                  folder_make(folder_inside(&scratch, folder, FINDINGS), diagnostic);
    if (opened) {
        durable_sweep(path);
        durable_sweep(folder_inside(&scratch, folder, FINDINGS));
        durable_sweep(folder_inside(&scratch, folder, SUPERSEDED));
        durable_sweep(folder_inside(&scratch, folder, PENDING));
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

bool folder_last_seed(const Folder *folder, uint64_t *seed) {
    for (int i = folder->history.run_count - 1; i >= 0; i--)
        if (history_stream_seed(folder->history.runs[i].stream, seed))
            return true;
    return false;
}

int64_t folder_case_count(const Folder *folder) {
    return folder->totals.cases;
}
