// docs/campaigns.md gives the rules.
#include "harness/campaign/rerun.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/campaign/journal.h"

#include "harness/campaign/builds.h"
#include "harness/support/console.h"
#include "harness/support/process.h"
#include "harness/triage/baseline.h"
#include "harness/triage/evidence.h"
#include "harness/triage/recheck.h"
#include "harness/triage/triage.h"
#include "reports/escape.h"

// Reruns get half of a campaign's time; of a short one, up to this, and a little more than it has.
static const double LEAST_SECONDS = 20, OVERTIME_SECONDS = 3;

static void tell(Arena *arena, const Entry *entry, Style style, const char *what) {
    const Finding *finding = &entry->finding;
    console_styled(stderr, style, "%s %s%s", what, finding->signature.id,
                   finding->planted ? " (planted)" : "");
    console_print(stderr, " on %s: %s\n", escape_line(arena, finding->backend),
                  escape_line(arena, finding->signature.title));
}

static Checkup checkup_now(const Campaign *campaign, const Sandbox *sandbox, bool fails) {
    return (Checkup){campaign_now(campaign), fails,
                     arena_printf(&campaign->folder->arena, "%s", sandbox->version)};
}

static void note_passed(const Campaign *campaign, const Sandbox *sandbox, Entry *entry) {
    if (!track_is_fixed(&entry->track))
        tell(&campaign->folder->arena, entry, STYLE_GOOD, "fixed");
    track_note(&entry->track, checkup_now(campaign, sandbox, false), campaign->date);
}

// No id is announced before it has a file.
static bool note_failed(const Campaign *campaign, const Tally *tally, Sandbox *sandbox,
                        Entry *entry, Diagnostic *diagnostic) {
    Arena *arena = &campaign->folder->arena;
    const Track *track = &entry->track;
    if (track_last_failure(track)->at < campaign->date || track_is_fixed(track))
        track_note(&entry->track, checkup_now(campaign, sandbox, true), campaign->date);
    entry->unsaved |= evidence_add(arena, sandbox, &entry->subject, &entry->finding);
    if (entry->unsaved && !journal_save(campaign, tally, false, diagnostic))
        return false;
    const Checkup *turn = track_last_turn(track);
    if (turn->at < campaign->date)
        tell(arena, entry, STYLE_NOTICE, "still open");
    else
        tell(arena, entry, STYLE_BAD, turn == track->checks ? "found" : "come back");
    return true;
}

// The cases of many findings may show it, and it is told of once.
static bool note_other_bug(const Campaign *campaign, const Tally *tally, Sandbox *sandbox,
                           const Entry *former, const Recheck *recheck, Diagnostic *diagnostic) {
    Folder *folder = campaign->folder;
    Entry *known = catalog_find(&folder->catalog, recheck->signature.id);
    if (known)
        return track_last_failure(&known->track)->at >= campaign->date ||
               note_failed(campaign, tally, sandbox, known, diagnostic);
    Checkup now = checkup_now(campaign, sandbox, true);
    Entry entry = {former->subject,
                   {recheck->signature, former->finding.backend, now.version,
                    sandbox->target->config.fault, recheck->outcome, former->finding.reduced,
                    .repeats = 1, .attempts = 1},
                   {.news = NEWS_FOUND},
                   .unsaved = true};
    track_add(&entry.track, now);
    return note_failed(campaign, tally, sandbox,
                       catalog_add(&folder->arena, &folder->catalog, &entry), diagnostic);
}

static void note_unchecked(Arena *arena, Entry *entry, const Recheck *recheck) {
    const Outcome *outcome = &recheck->outcome;
    entry->unchecked =
        verdict_is_divergence(outcome->verdict) && !outcome->reference_disagrees
            ? "its case now fails in another way, which may hide it"
            : arena_printf(arena, "its case is now %s", verdict_name(outcome->verdict));
    if (!track_is_fixed(&entry->track))
        tell(arena, entry, STYLE_NOTICE, "cannot tell about");
}

static bool rerun_one(const Campaign *campaign, const Tally *tally, int target, Sandbox *sandbox,
                      Entry *entry, Diagnostic *diagnostic) {
    Folder *folder = campaign->folder;
    Recheck recheck;
    if (!recheck_run(&folder->arena, sandbox, entry, &recheck, diagnostic))
        return false;
    if (recheck.outcome.verdict == VERDICT_INTERNAL) {
        Diagnostic cause;
        diagnose(&cause, "finding %s on %s: %s", entry->finding.signature.id,
                 sandbox->target->label, recheck.outcome.message);
        shared_state_note_internal(campaign->shared, &cause);
    }
    entry->unchecked = NULL;
    if (recheck.result == SHOWS_SOME_BUG && track_is_fixed(&entry->track))
        recheck.result = SHOWS_UNCLEAR;
    switch (recheck.result) {
    case SHOWS_SOME_BUG:
        break;
    case SHOWS_NO_RESULT:
        note_unchecked(&folder->arena, entry, &recheck);
        return true;
    case SHOWS_UNCLEAR:
        tell(&folder->arena, entry, STYLE_NOTICE, "cannot tell about");
        return true;
    case SHOWS_NOTHING:
        note_passed(campaign, sandbox, entry);
        return true;
    case SHOWS_SAME_BUG:
        entry = recheck_update(&folder->arena, &folder->catalog, entry, &recheck);
        if (!campaign->plan->baseline) // or a new bug might count for one that it shares
            triage_learn_stored(&folder->arena, campaign->repeats, target, sandbox, &entry->subject,
                                &entry->finding);
        break;
    case SHOWS_BUG_BEHIND:
        note_passed(campaign, sandbox, entry);
        return note_other_bug(campaign, tally, sandbox, entry, &recheck, diagnostic);
    case SHOWS_BUG_IN_FRONT:
        note_unchecked(&folder->arena, entry, &recheck);
        return note_other_bug(campaign, tally, sandbox, entry, &recheck, diagnostic);
    }
    return note_failed(campaign, tally, sandbox, entry, diagnostic);
}

typedef struct {
    const char *id;
    int target;
    SandboxPair *pair;
    bool is_fixed;
    Moment checked;
} Turn;

// Where time is short, each gets its turn within a few runs.
static int compare_turns(const void *one, const void *other) {
    const Turn *a = one, *b = other;
    if (a->is_fixed != b->is_fixed)
        return a->is_fixed - b->is_fixed;
    return a->checked != b->checked ? (a->checked < b->checked ? -1 : 1) : strcmp(a->id, b->id);
}

// Each finding on the campaign's targets counts as unchecked until it has had its turn.
static Turn *list_turns(Arena *arena, const Campaign *campaign, const Builds *builds, int *count) {
    const Catalog *catalog = &campaign->folder->catalog;
    Turn *turns = NULL;
    *count = 0;
    for (Entry *entry = catalog->entries; entry < catalog->entries + catalog->count; entry++) {
        int target = plan_find_target(campaign->plan, entry->finding.backend);
        if (target < 0)
            continue;
        SandboxPair *pair =
            builds_pair(builds, target, finding_needs_instrumented_build(&entry->finding));
        entry->unchecked = pair ? "there was no time to rerun it"
                                : "only a campaign with its --engine can rerun it";
        if (pair)
            ARENA_PUSH(arena, turns, *count,
                       (Turn){entry->finding.signature.id, target, pair,
                              track_is_fixed(&entry->track), track_latest(&entry->track)->at});
    }
    if (turns)
        qsort(turns, (size_t)*count, sizeof *turns, compare_turns);
    return turns;
}

static bool take_turns(const Campaign *campaign, const Tally *tally, const Turn *turns, int count,
                       Diagnostic *diagnostic) {
    int done = 0;
    for (; done < count && !process_interrupted(); done++) {
        const Turn *turn = &turns[done];
        Entry *entry = catalog_find(&campaign->folder->catalog, turn->id);
        Sandbox *sandbox = sandbox_pair_choose(turn->pair, entry->finding.planted != NULL);
        if (track_latest(&entry->track)->at >= campaign->date ||
            rerun_one(campaign, tally, turn->target, sandbox, entry, diagnostic))
            continue;
        if (!process_interrupted())
            return false;
        break;
    }
    if (done < count && !turns[done].is_fixed && process_was_signalled())
        return diagnose(diagnostic, "interrupted before every open finding was rerun");
    if (done < count && !process_was_signalled())
        console_print(stderr, "No time to rerun %d more; they come first in the next run\n",
                      count - done);
    return true;
}

// Now, so that the answers are remembered by the end of the campaign.
static bool consult_known_issues(const Campaign *campaign, Arena *arena, const Builds *builds,
                                 Diagnostic *diagnostic) {
    const Catalog *catalog = &campaign->folder->catalog;
    for (const Entry *entry = catalog->entries; entry < catalog->entries + catalog->count;
         entry++) {
        KnownMatch match;
        if (track_last_failure(&entry->track)->at >= campaign->date &&
            !known_match(&campaign->plan->known,
                         builds_pair(builds,
                                     plan_find_target(campaign->plan, entry->finding.backend),
                                     false),
                         arena, &entry->subject, &entry->finding, &(Traits){0}, &match, diagnostic))
            return false;
    }
    return true;
}

static bool consult_baseline(const Campaign *campaign, Arena *arena, const Builds *builds,
                             Diagnostic *diagnostic) {
    const Catalog *catalog = &campaign->folder->catalog;
    for (int i = 0; builds->baseline && i < catalog->count; i++) {
        Entry *entry = &catalog->entries[i];
        if (track_last_failure(&entry->track)->at < campaign->date)
            continue;
        SandboxPair *pair =
            builds_pair(builds, plan_find_target(campaign->plan, entry->finding.backend), false);
        Sandbox *sandbox = sandbox_pair_choose(pair, entry->finding.planted != NULL);
        CheckedCase checked = {entry->subject};
        if (!reference_expect_deeply(arena, &entry->subject, &checked.expectation, diagnostic) ||
            !baseline_shares_with(builds->baseline, sandbox, arena, &checked, &entry->is_shared,
                                  diagnostic))
            return process_interrupted();
    }
    return true;
}

bool rerun_findings(const Campaign *campaign, const Tally *tally, Diagnostic *diagnostic) {
    Arena scratch = {0};
    int count;
    Builds builds = builds_make(&scratch, campaign->plan);
    const Turn *turns = list_turns(&scratch, campaign, &builds, &count);
    if (count > 0)
        console_print(stderr, "Rerunning %s\n", console_amount(&scratch, count, "earlier finding"));
    double whole = campaign->deadline - campaign->started;
    process_set_cutoff(campaign->started +
                       fmax(whole / 2, fmin(LEAST_SECONDS, whole + OVERTIME_SECONDS)));
    bool done = take_turns(campaign, tally, turns, count, diagnostic);
    process_set_cutoff(campaign->deadline + OVERTIME_SECONDS);
    done = done && consult_known_issues(campaign, &scratch, &builds, diagnostic) &&
           consult_baseline(campaign, &scratch, &builds, diagnostic);
    process_set_cutoff(INFINITY);
    builds_stop(&builds);
    arena_free(&scratch);
    return done;
}
