// `merge`: the sources are joined with each other, and then held against the destination, which
// shows what is news to it. A source that cannot be read fails the command, but not the others.
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "corpus/case/files.h"
#include "harness/cli/command.h"
#include "harness/cli/listing.h"
#include "harness/cli/reach_listing.h"
#include "harness/store/corpus_store.h"
#include "harness/store/queue.h"
#include "harness/support/search.h"
#include "reports/escape.h"

static const Moment LONGEST_NIGHT = (Moment)24 * 60 * 60 * 1000;

typedef struct {
    Arena *arena;
    Folder *into;
    bool had_past;       // the destination had runs or findings
    bool brought;        // some source had a run that it lacked
    Moment since, until; // of the sources that did
    bool same_night;     // their runs belong with the destination's latest, whose news stays
    Catalog arriving;    // the findings of all sources
    Lines triaged;       // the names in its queue that a source has dealt with
    ReachLog reach;
    FeedbackRecord feedback;
    int problems;
} Merger;

static void complain(Merger *merger, const Diagnostic *cause) {
    console_error(cause->message);
    merger->problems++;
}

static bool is_same_file(const char *one, const char *other) {
    struct stat a, b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

// Files are named by their content. What `distill` has dropped here stays out.
static bool join_corpus(Arena *arena, const char *into, const char *source,
                        Diagnostic *diagnostic) {
    const char *from = search_join(arena, source, STORE_CORPUS),
               *to = search_join(arena, into, STORE_CORPUS),
               *dropped = search_join(arena, into, STORE_DROPPED);
    Lines names;
    if (access(from, F_OK) != 0)
        return true;
    if (!search_list(arena, from, &names, diagnostic) || !folder_make(to, diagnostic))
        return false;
    Arena scratch = {0};
    bool joined = true;
    for (int i = 0; joined && i < names.count; i++, arena_reset(&scratch)) {
        const char *name = names.lines[i], *path = search_join(&scratch, to, name);
        Text bytes = {&scratch};
        joined =
            *name == '.' || access(path, F_OK) == 0 ||
            access(search_join(&scratch, dropped, name), F_OK) == 0 ||
            (file_read(search_join(&scratch, from, name), MAX_FILE_BYTES, &bytes, diagnostic) &&
             file_replace(path, text_string(&bytes), bytes.length, diagnostic));
    }
    arena_free(&scratch);
    return joined;
}

// A pass speaks only for its own case, and not for another that fails that night on that version.
static void discount_passes(Arena *arena, Entry *entry, const Entry *other) {
    Track *track = &entry->track;
    if (!track_is_fixed(track) || track_is_fixed(&other->track) ||
        finding_same_case(arena, &entry->subject, &other->subject))
        return;
    const Checkup *failure = track_latest(&other->track);
    while (track_is_fixed(track) && track_latest(track)->at - failure->at < LONGEST_NIGHT &&
           strcmp(track_latest(track)->version, failure->version) == 0)
        track->check_count--;
    if (!track_is_fixed(track))
        track->news = NEWS_NONE;
}

static void take_feedback(Merger *merger, const Folder *folder) {
    Diagnostic cause;
    if (!folder_load_reach(folder, &merger->reach, &cause))
        complain(merger, &cause);
    if (!folder_load_feedback(folder, &merger->feedback, &cause))
        complain(merger, &cause);
}

static void take_source(Merger *merger, const Folder *source) {
    Folder *into = merger->into;
    Moment since = source->history.since;
    Diagnostic cause;
    if (!queue_join(merger->arena, into, source, &merger->triaged, &cause))
        complain(merger, &cause);
    if (history_join_runs(&into->arena, &into->history, &source->history)) {
        merger->brought = true;
        if (since > 0 && (merger->since == 0 || since < merger->since))
            merger->since = since;
        if (source->totals.ended > merger->until)
            merger->until = source->totals.ended;
    }
    for (int i = 0; i < source->coverage.count; i++)
        coverage_add(&into->arena, &into->coverage, source->coverage.backends[i].backend,
                     source->coverage.backends[i].cells);
    for (int i = 0; i < source->catalog.count; i++) {
        Entry entry = source->catalog.entries[i];
        Entry *peer = catalog_match(&merger->arriving, &entry.finding);
        if (peer) {
            discount_passes(merger->arena, peer, &entry);
            discount_passes(merger->arena, &entry, peer);
        }
        entry.unsaved = true;
        entry.odd_path = NULL;
        catalog_add(merger->arena, &merger->arriving, &entry);
    }
    take_feedback(merger, source);
    merger->problems += !listing_check_readable(source);
    if (!join_corpus(merger->arena, into->path, source->path, &cause))
        complain(merger, &cause);
}

static News news_for(const Merger *merger, const Track *before, const Track *after) {
    bool fixed = track_is_fixed(after);
    if (!before)
        return !merger->had_past ? after->news : fixed ? NEWS_NONE : NEWS_FOUND;
    if (track_is_fixed(before) != fixed)
        return fixed ? NEWS_FIXED : NEWS_BACK;
    return before->news;
}

static void take_findings(Merger *merger) {
    Catalog *catalog = &merger->into->catalog;

    for (int i = 0; merger->brought && !merger->same_night && i < catalog->count; i++)
        catalog->entries[i].track.news = NEWS_NONE;
    for (int i = 0; i < merger->arriving.count; i++) {
        const Entry *arrival = &merger->arriving.entries[i];
        const Entry *match = catalog_match(catalog, &arrival->finding);
        const Track *before =
            match ? arena_copy(merger->arena, &match->track, sizeof(Track)) : NULL;
        Track *after = &catalog_add(merger->arena, catalog, arrival)->track;
        after->news = news_for(merger, before, after);
    }
}

static void show(Invocation *invocation, const Folder *folder, int merged) {
    Arena *arena = invocation->arena;
    FILE *out = invocation->out;
    listing_fill(arena, invocation->document, folder);
    document_set_count(invocation->document, "merged", merged);
    for (int i = 0; i < folder->catalog.count; i++) {
        const Entry *entry = &folder->catalog.entries[i];
        const Finding *finding = &entry->finding;
        console_print(out, "%-9s %s%s on %s: %s\n", condition_name(track_condition(&entry->track)),
                      finding->signature.id, finding->planted ? " (planted)" : "",
                      escape_line(arena, finding->backend),
                      escape_line(arena, finding->signature.title));
    }
    reach_listing_of_folder(invocation, folder, NULL);
    console_print(out, "Merged %s into %s, which has %s and %s\n",
                  console_amount(arena, merged, "folder"), escape_line(arena, folder->path),
                  console_amount(arena, folder->totals.cases, "case"),
                  listing_summary(arena, &folder->catalog));
    listing_tell_of_queue(invocation, folder);
}

// As when a run was merged while under way, or one shard takes in the others.
static bool is_same_night(const Merger *merger, bool into_source) {
    const Folder *into = merger->into;
    Moment since = into->history.since;
    return since > 0 && merger->since > 0 && merger->until - since < LONGEST_NIGHT &&
           (into_source || merger->since <= into->totals.ended);
}

static void merge(Invocation *invocation, Merger *merger, const Folder *sources, int count) {
    Folder *into = merger->into;
    merger->had_past = folder_has_begun(into);
    merger->problems += !listing_check_readable(into);
    take_feedback(merger, into);
    bool into_source = false;
    for (int i = 0; i < count; i++) {
        if (is_same_file(sources[i].path, into->path))
            into_source = true;
        else
            take_source(merger, &sources[i]);
    }
    merger->same_night = is_same_night(merger, into_source);
    take_findings(merger);
    if (merger->since > 0 && (!merger->same_night || merger->since < into->history.since))
        into->history.since = merger->since;
    into->totals = history_sum(&into->arena, &into->history, 0);
    if (!folder_save(into, NULL, &invocation->trouble))
        return;
    for (int i = 0; i < merger->triaged.count; i++)
        queue_remove(merger->arena, into, merger->triaged.lines[i]);
    if (folder_save_reach(into, &merger->reach, &invocation->trouble) &&
        folder_save_feedback(into, &merger->feedback, &invocation->trouble))
        show(invocation, into, count);
}

int command_merge(Invocation *invocation) {
    const Lines *paths = &invocation->arguments.operands;
    const char *destination = invocation->arguments.values[FLAG_OUTPUT];
    Diagnostic *trouble = &invocation->trouble, cause;
    if (!destination) {
        diagnose(trouble, "merge needs -o DIR");
        return EXIT_TROUBLE;
    }
    Folder into, *sources = ARENA_ARRAY(invocation->arena, Folder, paths->count);
    Merger merger = {invocation->arena, &into, .reach = {invocation->arena}, {invocation->arena}};
    int count = 0;
    bool any_began = false;
    for (int i = 0; i < paths->count; i++) {
        if (!folder_read(&sources[count], paths->lines[i], &cause)) {
            complain(&merger, &cause);
            continue;
        }
        any_began |= folder_has_begun(&sources[count]);
        count++;
    }
    if (!any_began) {
        diagnose(trouble, "there is no campaign to merge");
    } else if (folder_open(&into, destination, trouble)) {
        merge(invocation, &merger, sources, count);
        folder_close(&into);
    }
    for (int i = 0; i < count; i++)
        folder_close(&sources[i]);
    if (merger.problems > 0 && !trouble->message[0])
        diagnose(trouble, "not everything could be read; the rest is merged");
    return trouble->message[0] ? EXIT_TROUBLE : EXIT_CLEAN;
}
