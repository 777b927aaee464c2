#include "harness/campaign/journal.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "harness/support/process.h"
#include "harness/support/version.h"

// A run that starts this soon after one was cut off, as a requeued job does, carries on its night.
static const Moment SAME_NIGHT = (Moment)12 * 60 * 60 * 1000;

static Moment later(Moment a, Moment b) {
    return a > b ? a : b;
}

// The order of things must hold even if the clock has been set back, or was another machine's.
static Moment date_after_all(const Folder *folder) {
    Moment last = later(folder->totals.ended, folder->history.since);
    for (int i = 0; i < folder->catalog.count; i++)
        last = later(last, track_latest(&folder->catalog.entries[i].track)->at);
    return later(process_date(), last + 1);
}

static bool carries_on(const History *history, Moment date) {
    const RunRecord *last = history->run_count ? &history->runs[history->run_count - 1] : NULL;
    return last && !last->finished && date - last->ended < SAME_NIGHT;
}

void journal_begin(Campaign *campaign) {
    Folder *folder = campaign->folder;
    campaign->date = date_after_all(folder);
    snprintf(campaign->id, sizeof campaign->id, "%016llx", (unsigned long long)process_random());
    if (campaign->plan->only_triages || carries_on(&folder->history, campaign->date))
        return;
    folder->history.since = campaign->date;
    for (int i = 0; i < folder->catalog.count; i++)
        folder->catalog.entries[i].track.news = NEWS_NONE;
}

static RunRecord describe_run(Arena *arena, const Campaign *campaign, const Tally *tally) {
    const Targets *targets = &campaign->plan->targets;
    const Checkpoint *checkpoint = &tally->checkpoint;
    RunRecord run = {campaign->id,
                     EDGEWISE_VERSION,
                     campaign->plan->only_triages ? NULL : checkpoint->stream,
                     .started = campaign->date,
                     .ended = campaign_now(campaign),
                     .cases = checkpoint->cases,
                     .milliseconds = (int64_t)ceil(tally->seconds * 1000)};
    memcpy(run.verdicts, tally->verdicts, sizeof run.verdicts);
    for (int i = 0; i < checkpoint->hit_count; i++)
        ARENA_PUSH(arena, run.hits.items, run.hits.count,
                   (Counted){checkpoint->hits[i].id, checkpoint->hits[i].count});
    for (int i = 0; i < targets->count; i++) {
        const Target *target = &targets->items[i];
        run.planted = target->config.fault ? target->config.fault : run.planted;
        ARENA_PUSH(arena, run.backends, run.backend_count,
                   backend_stats_record(arena, campaign->backend_stats[i], target->label));
        campaign_verdicts(campaign, tally, i, run.backends[i].verdicts);
    }
    return run;
}

static const char *version_under_test(Arena *arena, const RunRecord *run, const Entry *entry) {
    const char *before = track_latest(&entry->track)->version;
    for (const BackendRecord *part = run->backends; part < run->backends + run->backend_count;
         part++)
        if (strcmp(part->backend, entry->finding.backend) == 0 && *part->version &&
            strcmp(part->version, before) != 0)
            return arena_printf(arena, "%s", part->version);
    return before;
}

// Workers may write a finding's file again, so at the end each is read once more.
static void note_hits(const Campaign *campaign, const RunRecord *run, bool is_last) {
    Folder *folder = campaign->folder;
    for (int i = 0; i < run->hits.count; i++) {
        const char *id = run->hits.items[i].name;
        Entry *entry = catalog_find(&folder->catalog, id);
        bool is_new = !entry;
        Entry *read = is_new || is_last ? folder_take_in(folder, id, run->ended) : NULL;
        entry = read ? read : entry;
        int64_t count = entry ? entry_hits(entry, &run->hits) : 0;
        if (!entry ||
            (count == entry->hit_count && track_last_failure(&entry->track)->at >= run->started))
            continue;
        entry->hit_count = count;
        if (!is_new || track_latest(&entry->track)->at < run->started)
            track_note(&entry->track,
                       (Checkup){run->ended, true, version_under_test(&folder->arena, run, entry)},
                       run->started);
    }
}

bool journal_save(const Campaign *campaign, const Tally *tally, bool is_last,
                  Diagnostic *diagnostic) {
    Folder *folder = campaign->folder;
    const Targets *targets = &campaign->plan->targets;
    Arena scratch = {0};
    RunRecord run = describe_run(&scratch, campaign, tally);
    run.finished = is_last && !campaign->shared->failure.message[0];
    note_hits(campaign, &run, is_last);
    if (run.stream)
        history_advance(&folder->arena, &folder->history, run.stream, tally->checkpoint.next_case);
    for (int i = 0; i < targets->count; i++)
        coverage_add(&folder->arena, &folder->coverage, targets->items[i].label,
                     backend_stats_coverage(&scratch, campaign->backend_stats[i]));
    bool saved = folder_save(folder, &run, diagnostic);
    arena_free(&scratch);
    return saved;
}
