#include "harness/store/queue.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "corpus/case/attachments.h"
#include "corpus/case/case_file.h"
#include "corpus/case/files.h"
#include "harness/store/folder_layout.h"
#include "harness/support/process.h"
#include "harness/support/search.h"

static const char KEY[] = "pending";

// The first character of a name. An error's message names its finding, and a crash may need minutes
// of reduction for that.
enum { RANK_QUICK = '0', RANK_WRONG, RANK_ERROR, RANK_CRASH, RANK_SLOW };
// Of those that have a finding, and wait for the rest of their reduction. A wrong result has had
// its code and dtypes reduced by then, an error only its code, and a crash nothing.
enum { RANK_FINDING = '8', RANK_WRONG_FINDING };

static char rank_of(const Pending *pending) {
    Verdict verdict = pending->outcome.verdict;
    if (pending->finding)
        return verdict_is_wrong_result(verdict) ? RANK_WRONG_FINDING : RANK_FINDING;
    if (verdict_is_wrong_result(verdict))
        return RANK_WRONG;
    return verdict == VERDICT_CRASH   ? RANK_CRASH
           : verdict == VERDICT_ERROR ? RANK_ERROR
                                      : RANK_SLOW;
}

bool queue_name_is_quick(const char *name) {
    return *name == RANK_QUICK;
}

bool queue_name_is_wrong_result(const char *name) {
    return *name == RANK_WRONG;
}

bool queue_name_is_loud(const char *name) {
    return *name == RANK_CRASH || *name == RANK_ERROR;
}

bool queue_name_is_finding(const char *name) {
    return *name == RANK_WRONG_FINDING || *name == RANK_FINDING;
}

const char *queue_path(Arena *arena, const Folder *folder, const char *name) {
    return search_join(arena, folder_inside(arena, folder, PENDING), name);
}

static void write_progress(Arena *arena, cJSON *object, const TriageProgress *progress) {
    outcome_write(object, &progress->outcome);
    document_set_flag(object, "real", progress->is_real);
    document_set_flag(object, "no_culprit", progress->has_no_culprit);
    document_set_count(object, "repeats", progress->repeats);
    document_set_count(object, "attempts", progress->attempts);
    // As a string, since cJSON would round its large integers.
    document_set_text(object, "smallest", case_encode_line(arena, &progress->smallest));
    document_set_lines(object, "refused", &progress->refused);
}

static const char *encode(Arena *arena, const Pending *pending) {
    cJSON *record = cJSON_CreateObject();
    outcome_write(record, &pending->outcome);
    document_set_text(record, "backend", pending->backend);
    document_set_text(record, "version", pending->version);
    document_set_text(record, "planted", pending->planted);
    document_set_flag(record, "instrumented", pending->instrumented);
    document_set_flag(record, "suspicion", pending->is_suspicion);
    document_set_flag(record, "keeps_program", pending->keeps_program);
    document_set_flag(record, "screened", pending->outcome.screened);
    document_set_text(record, "run", pending->run);
    document_set_text(record, "counted", pending->counted);
    document_set_count(record, "cuts", pending->cuts);
    document_set_lines(record, "counted_for", &pending->counted_for);
    document_set_text(record, "finding", pending->finding);
    document_set_flag(record, "needs_fresh", pending->progress.needs_fresh);
    if (pending->progress.confirmed)
        write_progress(arena, document_section(record, "progress"), &pending->progress);
    Case recorded = pending->subject;
    case_attach(arena, &recorded, KEY, document_print(arena, record));
    cJSON_Delete(record);
    return case_encode(arena, &recorded);
}

// A common bug fails hundreds of cases a second, so a new file does not wait for the disk.
bool queue_update(Arena *arena, const Folder *folder, const Pending *pending,
                  Diagnostic *diagnostic) {
    const char *text = encode(arena, pending);
    return file_replace(queue_path(arena, folder, pending->name), text, strlen(text), diagnostic);
}

// Small cases first. The hash makes the order the same each time, and the rest makes the name
// unique.
bool queue_add(Arena *arena, const Folder *folder, Pending *pending, bool is_quick,
               Diagnostic *diagnostic) {
    const char *message = pending->outcome.message;
    pending->name = arena_printf(
        arena, "%c-%04d-%s-%.4s-%012" PRIx64 ".json", is_quick ? RANK_QUICK : rank_of(pending),
        program_operator_count(&pending->subject.program), verdict_name(pending->outcome.verdict),
        signature_hash(arena, message), process_random());
    return folder_make(folder_inside(arena, folder, PENDING), diagnostic) &&
           queue_update(arena, folder, pending, diagnostic);
}

void queue_remove(Arena *arena, const Folder *folder, const char *name) {
    unlink(queue_path(arena, folder, name));
}

bool queue_retire(Arena *arena, const Folder *folder, const char *name, Diagnostic *diagnostic) {
    const char *from = queue_path(arena, folder, name),
               *to = folder_inside(arena, folder, SUPERSEDED);
    return folder_make(to, diagnostic) &&
           (rename(from, search_join(arena, to, name)) == 0 ||
            diagnose(diagnostic, "%s: cannot move: %s", from, strerror(errno)));
}

bool queue_list(Arena *arena, const Folder *folder, Lines *names, Diagnostic *diagnostic) {
    if (!folder_list(arena, folder, PENDING, names, diagnostic))
        return false;
    int kept = 0;
    for (int i = 0; i < names->count; i++)
        if (*names->lines[i] != '.' && search_is_case_name(names->lines[i]))
            names->lines[kept++] = names->lines[i];
    names->count = kept;
    return true;
}

static int small_count(const cJSON *object, const char *key) {
    int64_t count = document_count(object, key);
    return count < 0 || count > INT16_MAX ? 0 : (int)count;
}

// Progress that cannot be read is only work to be done again.
static TriageProgress read_progress(Arena *arena, const cJSON *record) {
    const cJSON *object = cJSON_GetObjectItemCaseSensitive(record, "progress");
    const char *smallest = document_text(object, "smallest");
    TriageProgress progress = {.needs_fresh = document_flag(record, "needs_fresh"),
                               .is_real = document_flag(object, "real"),
                               .has_no_culprit = document_flag(object, "no_culprit"),
                               .repeats = small_count(object, "repeats"),
                               .attempts = small_count(object, "attempts"),
                               .refused = document_lines(arena, object, "refused")};
    Diagnostic unreadable;
    progress.confirmed =
        smallest && outcome_read(arena, object, &progress.outcome) &&
        case_decode(arena, smallest, strlen(smallest), &progress.smallest, &unreadable) &&
        reference_expect(arena, &progress.smallest, &(Expectation){0}, &unreadable);
    return progress;
}

void queue_detach(Arena *arena, Case *subject) {
    case_attach(arena, subject, KEY, NULL);
}

bool queue_load(Arena *arena, const Folder *folder, const char *name, Pending *pending,
                Diagnostic *diagnostic) {
    const char *path = queue_path(arena, folder, name);
    Case subject;
    if (!case_load(arena, path, &subject, diagnostic))
        return false;
    cJSON *record = cJSON_Parse(case_attachment(&subject, KEY));
    queue_detach(arena, &subject);
    *pending = (Pending){arena_printf(arena, "%s", name),
                         subject,
                         .backend = document_copy_text(arena, record, "backend"),
                         .version = document_copy_text(arena, record, "version"),
                         .planted = document_copy_text(arena, record, "planted"),
                         .instrumented = document_flag(record, "instrumented"),
                         .is_suspicion = document_flag(record, "suspicion"),
                         .keeps_program = document_flag(record, "keeps_program"),
                         .run = document_copy_text(arena, record, "run"),
                         .counted = document_copy_text(arena, record, "counted"),
                         .cuts = small_count(record, "cuts"),
                         .counted_for = document_lines(arena, record, "counted_for"),
                         .finding = document_copy_text(arena, record, "finding"),
                         .progress = read_progress(arena, record)};
    bool whole = outcome_read(arena, record, &pending->outcome) && pending->backend &&
                 pending->version && pending->run &&
                 (!pending->finding || finding_is_id(pending->finding));
    pending->outcome.screened = document_flag(record, "screened");
    cJSON_Delete(record);
    return whole || diagnose(diagnostic, "%s: it has no record of a pending failure", path);
}

static void add_waiting(Arena *arena, Arena *scratch, const Folder *folder, const char *name,
                        Backlog *backlog) {
    const char *path = queue_path(arena, folder, name);
    Pending pending;
    Diagnostic cause;
    struct stat status;
    bool loaded = queue_load(scratch, folder, name, &pending, &cause);
    if (loaded && !pending.finding)
        ARENA_PUSH(arena, backlog->items, backlog->count,
                   (Waiting){path, arena_printf(arena, "%s", pending.backend),
                             pending.planted ? arena_printf(arena, "%s", pending.planted) : NULL,
                             pending.outcome.verdict,
                             pending.is_suspicion && pending.outcome.verdict == VERDICT_TIMEOUT});
    else if (!loaded && lstat(path, &status) == 0) // or a running campaign has just dealt with it
        ARENA_PUSH(arena, backlog->unreadable.lines, backlog->unreadable.count,
                   arena_printf(arena, "%s", cause.message));
}

bool backlog_read(Arena *arena, const Folder *folder, Backlog *backlog, Diagnostic *diagnostic) {
    Arena scratch = {0};
    Lines names;
    *backlog = (Backlog){0};
    if (!queue_list(arena, folder, &names, diagnostic))
        return false;
    for (int i = 0; i < names.count; i++, arena_reset(&scratch))
        add_waiting(arena, &scratch, folder, names.lines[i], backlog);
    arena_free(&scratch);
    return true;
}

// Whether `folder` has had the failure that waits in `other`, and has dealt with it: it lacks the
// file, yet knows as much of the run that queued it.
static bool has_dealt_with(Arena *arena, const Folder *folder, const Folder *other,
                           const char *name) {
    Pending pending;
    Diagnostic unreadable;
    if (exists(queue_path(arena, folder, name)) ||
        !queue_load(arena, other, name, &pending, &unreadable))
        return false;
    const RunRecord *own = history_run(&folder->history, pending.run),
                    *theirs = history_run(&other->history, pending.run);
    return own && theirs && own->milliseconds >= theirs->milliseconds &&
           own->finished >= theirs->finished;
}

// The source may be running, and have removed the file meanwhile.
static bool copy_in(Arena *arena, const Folder *folder, const Folder *source, const char *name,
                    Diagnostic *diagnostic) {
    const char *from = queue_path(arena, source, name), *to = queue_path(arena, folder, name);
    Text bytes = {arena};
    if (exists(to))
        return true;
    if (!file_read(from, MAX_FILE_BYTES, &bytes, diagnostic))
        return !exists(from);
    return folder_make(folder_inside(arena, folder, PENDING), diagnostic) &&
           file_replace(to, text_string(&bytes), bytes.length, diagnostic);
}

bool queue_join(Arena *arena, const Folder *folder, const Folder *source, Lines *done,
                Diagnostic *diagnostic) {
    Arena scratch = {0};
    Lines own = {0}, theirs = {0};
    bool joined = queue_list(arena, folder, &own, diagnostic) &&
                  queue_list(arena, source, &theirs, diagnostic);
    for (int i = 0; joined && i < own.count; i++, arena_reset(&scratch))
        if (has_dealt_with(&scratch, source, folder, own.lines[i]))
            ARENA_PUSH(arena, done->lines, done->count, own.lines[i]);
    for (int i = 0; joined && i < theirs.count; i++, arena_reset(&scratch))
        joined = has_dealt_with(&scratch, folder, source, theirs.lines[i]) ||
                 copy_in(&scratch, folder, source, theirs.lines[i], diagnostic);
    arena_free(&scratch);
    return joined;
}
