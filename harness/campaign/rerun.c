// docs/campaigns.md gives the rules.
#include "harness/campaign/rerun.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/campaign/journal.h"
#include "harness/engines/instrumented.h"
#include "harness/support/console.h"
#include "harness/support/process.h"
#include "harness/triage/evidence.h"
#include "harness/triage/recheck.h"
#include "reports/escape.h"

// Reruns get half of a campaign's time, and at least this.
static const double LEAST_SECONDS = 20;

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

static bool rerun_one(const Campaign *campaign, const Tally *tally, SandboxPair *pair, Entry *entry,
                      Diagnostic *diagnostic) {
    Folder *folder = campaign->folder;
    Sandbox *sandbox = &pair->sandbox;
    Recheck recheck;
    if (!recheck_run(&folder->arena, pair, entry, &recheck, diagnostic))
        return false;
    if (recheck.outcome.verdict == VERDICT_INTERNAL) {
        Diagnostic cause;
        diagnose(&cause, "finding %s on %s: %s", entry->finding.signature.id,
                 sandbox->target->label, recheck.outcome.message);
        shared_state_note_internal(campaign->shared, &cause);
    }
    if (recheck.result == SHOWS_SOME_BUG && track_is_fixed(&entry->track))
        recheck.result = SHOWS_UNCLEAR;
    switch (recheck.result) {
    case SHOWS_SOME_BUG:
        break;
    case SHOWS_UNCLEAR:
        tell(&folder->arena, entry, STYLE_NOTICE, "cannot tell about");
        return true;
    case SHOWS_NOTHING:
        note_passed(campaign, sandbox, entry);
        return true;
    case SHOWS_SAME_BUG:
        entry = recheck_rename(&folder->arena, &folder->catalog, entry, &recheck);
        break;
    case SHOWS_BUG_BEHIND:
        note_passed(campaign, sandbox, entry);
        return note_other_bug(campaign, tally, sandbox, entry, &recheck, diagnostic);
    case SHOWS_BUG_IN_FRONT:
        if (!track_is_fixed(&entry->track))
            tell(&folder->arena, entry, STYLE_NOTICE, "cannot tell about");
        return note_other_bug(campaign, tally, sandbox, entry, &recheck, diagnostic);
    }
    return note_failed(campaign, tally, sandbox, entry, diagnostic);
}

// The builds in which a target is tried: a real finding without the planted fault, and one that
// only an engine's build shows in that build.
enum { BUILD_SOUND = 1, BUILD_INSTRUMENTED = 2, BUILD_COUNT = 4 };

typedef struct {
    const char *id;
    SandboxPair *pair;
    bool is_of_old, is_fixed;
    Moment checked;
} Turn;

// Where time is short, each gets its turn within a few runs.
static int compare_turns(const void *one, const void *other) {
    const Turn *a = one, *b = other;
    if (a->is_of_old != b->is_of_old)
        return b->is_of_old - a->is_of_old;
    if (a->is_fixed != b->is_fixed)
        return a->is_fixed - b->is_fixed;
    return a->checked != b->checked ? (a->checked < b->checked ? -1 : 1) : strcmp(a->id, b->id);
}

static SandboxPair *make_pairs(Arena *arena, const Plan *plan) {
    SandboxPair *pairs = ARENA_ARRAY(arena, SandboxPair, BUILD_COUNT * plan->targets.count);
    for (int at = 0; at < BUILD_COUNT * plan->targets.count; at++) {
        Target target = plan->targets.items[at / BUILD_COUNT];
        if (at & BUILD_INSTRUMENTED && plan->engine.kind == ENGINE_RANDOM)
            continue;
        if (at & BUILD_SOUND)
            target = target_without_fault(&target);
        if (at & BUILD_INSTRUMENTED)
            target = instrumented_target(arena, &plan->engine, &target);
        pairs[at] = sandbox_pair_make(arena, arena_copy(arena, &target, sizeof target));
    }
    return pairs;
}

// NULL if this campaign cannot tell.
static SandboxPair *pair_for(const Targets *targets, SandboxPair *pairs, const Finding *finding) {
    for (int i = 0; i < targets->count; i++) {
        const Target *target = &targets->items[i];
        int build = (target->config.fault && !finding->planted ? BUILD_SOUND : 0) |
                    (finding_needs_instrumented_build(finding) ? BUILD_INSTRUMENTED : 0);
        SandboxPair *pair = &pairs[i * BUILD_COUNT + build];
        if (strcmp(finding->backend, target->label) == 0 && pair->sandbox.target)
            return pair;
    }
    return NULL;
}

static Turn *list_turns(Arena *arena, const Campaign *campaign, SandboxPair *pairs, int *count) {
    const Catalog *catalog = &campaign->folder->catalog;
    Turn *turns = NULL;
    *count = 0;
    for (int i = 0; i < catalog->count; i++) {
        const Entry *entry = &catalog->entries[i];
        SandboxPair *pair = pair_for(&campaign->plan->targets, pairs, &entry->finding);
        if (pair)
            ARENA_PUSH(arena, turns, *count,
                       (Turn){entry->finding.signature.id, pair, entry_is_of_old(entry),
                              track_is_fixed(&entry->track), track_latest(&entry->track)->at});
    }
    if (turns)
        qsort(turns, (size_t)*count, sizeof *turns, compare_turns);
    return turns;
}

// Or a campaign that was stopped at once would exit 0 for want of looking.
static bool check_none_open(const Turn *next, const Turn *end, Diagnostic *diagnostic) {
    for (const Turn *turn = next; turn < end; turn++)
        if (!turn->is_fixed)
            return diagnose(diagnostic, "interrupted before every open finding was rerun");
    return true;
}

// An open finding of an earlier grouping is rerun however late it is, or it would be found as new.
static bool take_turns(const Campaign *campaign, const Tally *tally, const Turn *turns, int count,
                       Diagnostic *diagnostic) {
    double deadline =
        campaign->started + fmax((campaign->deadline - campaign->started) / 2, LEAST_SECONDS);
    int left = 0;
    for (const Turn *turn = turns; turn < turns + count; turn++) {
        if (process_interrupted())
            return check_none_open(turn, turns + count, diagnostic);
        Entry *entry = catalog_find(&campaign->folder->catalog, turn->id);
        if (process_clock() > deadline && (!turn->is_of_old || turn->is_fixed))
            left++;
        else if (track_latest(&entry->track)->at < campaign->date &&
                 !rerun_one(campaign, tally, turn->pair, entry, diagnostic))
            return process_interrupted() && check_none_open(turn, turns + count, diagnostic);
    }
    if (left > 0)
        console_print(stderr, "No time to rerun %d more; they come first in the next run\n", left);
    return true;
}

bool rerun_findings(const Campaign *campaign, const Tally *tally, Diagnostic *diagnostic) {
    Arena scratch = {0};
    int count;
    SandboxPair *pairs = make_pairs(&scratch, campaign->plan);
    const Turn *turns = list_turns(&scratch, campaign, pairs, &count);
    if (count > 0)
        console_print(stderr, "Rerunning %s\n", console_amount(&scratch, count, "earlier finding"));
    bool done = count == 0 || take_turns(campaign, tally, turns, count, diagnostic);
    for (int at = 0; at < BUILD_COUNT * campaign->plan->targets.count; at++)
        sandbox_pair_stop(&pairs[at]);
    arena_free(&scratch);
    return done;
}
