// Writing a campaign folder. The findings' files say which findings there are, and the state only
// adds to that, so a process may die between any two writes.
#include <string.h>

#include "corpus/case/case_file.h"
#include "corpus/case/files.h"
#include "harness/store/folder.h"
#include "harness/store/folder_layout.h"
#include "harness/support/search.h"
#include "reports/identity.h"

enum { MOST_SUPERSEDED = 3 };

// Leaves room for one more of the finding's files.
static void drop_oldest_superseded(Arena *arena, const char *store, const char *id) {
    Lines names = {0};
    Diagnostic unlisted; // writing there will fail, and say why
    search_list(arena, store, &names, &unlisted);
    const char *oldest = NULL;
    int count = 0;
    for (int i = 0; i < names.count; i++) {
        if (strncmp(names.lines[i], id, ID_LENGTH) != 0)
            continue;
        const char *path = search_join(arena, store, names.lines[i]);
        oldest = !oldest || written_at(path) < written_at(oldest) ? path : oldest;
        count++;
    }
    if (oldest && count >= MOST_SUPERSEDED)
        unlink(oldest);
}

// Keeps a file of `id`, if there is one and `heir` is another case. A copy and not a move, so
// that the finding has a file at every moment.
static bool supersede(Arena *arena, const Folder *folder, const char *id, const char *path,
                      const Case *heir, Diagnostic *diagnostic) {
    const char *store = folder_inside(arena, folder, SUPERSEDED);
    Text old = {arena};
    Case subject;
    Diagnostic unreadable;
    if (!exists(path))
        return true;
    if (!file_read(path, MAX_FILE_BYTES, &old, diagnostic))
        return false;
    if (case_decode(arena, text_string(&old), old.length, &subject, &unreadable) &&
        finding_same_case(arena, &subject, heir))
        return true;
    drop_oldest_superseded(arena, store, id);
    return folder_make(store, diagnostic) &&
           durable_write(arena_printf(arena, "%s/%s-%016llx.json", store, id,
                                      (unsigned long long)text_hash(old.bytes, old.length)),
                         old.bytes, old.length, diagnostic);
}

static bool retire(Arena *arena, const Folder *folder, const char *id, const char *path,
                   const Case *heir, Diagnostic *diagnostic) {
    if (!supersede(arena, folder, id, path, heir, diagnostic))
        return false;
    unlink(path);
    return true;
}

static bool write_finding(Arena *arena, const Folder *folder, const Case *subject,
                          const Finding *finding, Diagnostic *diagnostic) {
    const char *id = finding->signature.id, *path = folder_file_named(arena, folder, id);
    Case recorded = *subject;
    finding_attach(arena, &recorded, finding);
    const char *json = case_encode(arena, &recorded);
    if (!case_decode(arena, json, strlen(json), &(Case){0}, diagnostic))
        return diagnose_within(diagnostic, "%s: not written, since it could not be loaded", path);
    const Entry *entry = catalog_find(&folder->catalog, id);
    return supersede(arena, folder, id, path, subject, diagnostic) &&
           durable_write(path, json, strlen(json), diagnostic) &&
           (!entry || !entry->odd_path ||
            retire(arena, folder, id, entry->odd_path, subject, diagnostic));
}

bool folder_save_finding(Arena *arena, const Folder *folder, const Case *subject,
                         const Finding *finding, Diagnostic *diagnostic) {
    Finding named = *finding;
    const Entry *entry = catalog_find(&folder->catalog, finding->signature.id);
    if (entry) {
        named.signature.id = entry->finding.signature.id;
        named.aliases = entry->finding.aliases;
        for (int i = 0; i < finding->aliases.count; i++)
            identity_add_key(arena, &named, finding->aliases.lines[i]);
    }
    return write_finding(arena, folder, subject, &named, diagnostic);
}

bool folder_save_document(const Folder *folder, const char *name, cJSON *document,
                          Diagnostic *diagnostic) {
    Arena scratch = {0};
    const char *text = arena_printf(&scratch, "%s\n", document_print(&scratch, document));
    cJSON_Delete(document);
    bool saved =
        durable_write(folder_inside(&scratch, folder, name), text, strlen(text), diagnostic);
    arena_free(&scratch);
    return saved;
}

static bool save_state(Arena *scratch, const Folder *folder, const RunRecord *present,
                       Diagnostic *diagnostic) {
    const History *earlier = &folder->history;
    History now = {.folded = earlier->folded, .since = earlier->since, .next = earlier->next};
    for (int i = 0; i < earlier->run_count; i++)
        ARENA_PUSH(scratch, now.runs, now.run_count, earlier->runs[i]);
    if (present)
        ARENA_PUSH(scratch, now.runs, now.run_count, *present);
    for (int i = 0; i < folder->catalog.count; i++)
        ARENA_PUSH(scratch, now.tracks, now.track_count, folder->catalog.entries[i].track);
    for (int i = 0; i < earlier->track_count; i++)
        if (!catalog_find(&folder->catalog, earlier->tracks[i].id))
            ARENA_PUSH(scratch, now.tracks, now.track_count, earlier->tracks[i]);
    history_trim(scratch, &now);
    return folder_save_document(folder, STATE, history_write(&now), diagnostic);
}

static bool save_entries(Arena *scratch, Folder *folder, bool with_aliases,
                         Diagnostic *diagnostic) {
    for (int i = 0; i < folder->catalog.count; i++) {
        Entry *entry = &folder->catalog.entries[i];
        if (!entry->unsaved || (entry->finding.aliases.count > 0) != with_aliases)
            continue;
        if (!write_finding(scratch, folder, &entry->subject, &entry->finding, diagnostic))
            return false;
        entry->unsaved = false;
    }
    return true;
}

static bool retire_aliases(Arena *scratch, const Folder *folder, Diagnostic *diagnostic) {
    for (int i = 0; i < folder->catalog.count; i++) {
        const Entry *entry = &folder->catalog.entries[i];
        for (int at = 0; at < entry->finding.aliases.count; at++) {
            const char *alias = entry->finding.aliases.lines[at];
            if (strcmp(alias, entry->finding.signature.id) == 0)
                continue;
            if (!retire(scratch, folder, alias, folder_file_named(scratch, folder, alias),
                        &entry->subject, diagnostic))
                return false;
        }
    }
    return true;
}

// A renamed finding finds its old track by its aliases, so its file goes before the state. Any
// other goes after, or it would for a moment be without the dates that a merge has brought.
bool folder_save(Folder *folder, const RunRecord *present, Diagnostic *diagnostic) {
    Arena scratch = {0};
    bool saved =
        save_entries(&scratch, folder, true, diagnostic) &&
        save_state(&scratch, folder, present, diagnostic) &&
        save_entries(&scratch, folder, false, diagnostic) &&
        retire_aliases(&scratch, folder, diagnostic) &&
        (!folder->coverage.changed ||
         folder_save_document(folder, COVERAGE, coverage_write(&folder->coverage), diagnostic));
    folder->coverage.changed &= !saved;
    arena_free(&scratch);
    return saved;
}
