#include "harness/cli/assessment.h"

#include <math.h>
#include <string.h>

#include "harness/campaign/builds.h"
#include "harness/campaign/campaign.h"
#include "harness/cli/listing.h"
#include "reports/identity.h"

typedef struct {
    Invocation *invocation;
    const Plan *plan;
    const Folder *folder;
    Decision *decision;
    const Tally *tally;
    Builds builds;
    int first; // of the checks that are this campaign's
} Assessor;

// The first trouble is the one to tell.
static bool fail(const Assessor *assessor, const Diagnostic *cause) {
    if (!assessor->invocation->trouble.message[0])
        assessor->invocation->trouble = *cause;
    return false;
}

static void add_check(const Assessor *assessor, const Check *check) {
    ARENA_PUSH(assessor->invocation->arena, assessor->decision->checks, assessor->decision->count,
               *check);
}

// An entry with a broad id is about one bug. If the folder has that one, or another finding has
// taken the entry, this is a second.
static bool is_second_bug(const Assessor *assessor, const KnownMatch *match) {
    const Decision *decision = assessor->decision;
    if (!match->by_broad_id)
        return false;
    for (int i = assessor->first; i < decision->count; i++)
        if (decision->checks[i].entry == match->entry)
            return true;
    return catalog_find(&assessor->folder->catalog, match->entry->finding) != NULL;
}

// Where it has come only in its stored case, that stands for all.
static Traits common_traits(const Assessor *assessor, const Entry *entry) {
    const Checkpoint *checkpoint = &assessor->tally->checkpoint;
    for (const Hit *hit = checkpoint->hits; hit < checkpoint->hits + checkpoint->hit_count; hit++)
        if (identity_has_key(&entry->finding, hit->id))
            return hit->common;
    return traits_present(assessor->invocation->arena, &entry->subject);
}

static bool check_finding(const Assessor *assessor, const Entry *entry, bool has_failed,
                          Diagnostic *cause) {
    Arena *arena = assessor->invocation->arena;
    Case *subject = ARENA_NEW(arena, Case);
    Finding finding;
    if (!folder_load_finding(arena, assessor->folder, entry->finding.signature.id, subject,
                             &finding, cause))
        return false;
    int target = plan_find_target(assessor->plan, finding.backend);
    Traits *common = ARENA_NEW(arena, Traits);
    const char *exact_id = finding.signature.id;
    if (has_failed) {
        const char *today = finding_signature(arena, &finding, subject).id;
        exact_id = identity_has_key(&finding, today) ? today : exact_id;
        *common = common_traits(assessor, entry);
    }
    KnownMatch match = {STANDING_PENDING,
                        .remark = has_failed ? NULL : arena_printf(arena, "%s", entry->unchecked)};
    if (has_failed &&
        !known_match(&assessor->plan->known, builds_pair(&assessor->builds, target, false), arena,
                     subject, &finding, common, &match, cause))
        return false;
    if (is_second_bug(assessor, &match))
        match = (KnownMatch){STANDING_NEW};
    // A new case that counts for it is one that the baseline does not fail alike.
    if (entry->is_shared && entry->hit_count == 0 && match.standing != STANDING_KNOWN)
        match = (KnownMatch){STANDING_SHARED};
    const char *path = arena_printf(
        arena, "%s", folder_finding_path(arena, assessor->folder, finding.signature.id));
    const char *backend = assessor->plan->targets.items[target].label;
    add_check(assessor, &(Check){match.standing,
                                 {path, backend, finding.planted, finding.outcome},
                                 match.entry,
                                 invocation_replay_command(assessor->invocation, path, backend,
                                                           finding.planted),
                                 match.remark,
                                 finding.signature.id,
                                 finding.signature.title,
                                 console_program(arena, subject),
                                 subject,
                                 exact_id,
                                 finding_is_catch_all(&finding) ? common : NULL});
    return true;
}

// Also those that only their stored case has shown: nothing but the known issues can accept one.
static bool check_findings(const Assessor *assessor) {
    const Catalog *catalog = &assessor->folder->catalog;
    const Checkpoint *checkpoint = &assessor->tally->checkpoint;
    Diagnostic cause;
    bool done = true;
    for (const Entry *entry = catalog->entries; entry < catalog->entries + catalog->count;
         entry++) {
        bool has_failed = entry->hit_count > 0 ||
                          track_last_failure(&entry->track)->at >= assessor->tally->started;
        bool is_unchecked = entry->unchecked && !track_is_fixed(&entry->track);
        if ((has_failed || is_unchecked) && !check_finding(assessor, entry, has_failed, &cause))
            done = fail(assessor, &cause);
    }
    for (int i = 0; i < checkpoint->hit_count; i++)
        if (!catalog_find(catalog, checkpoint->hits[i].id))
            done = diagnose(&cause, "%s: the file of finding %s has gone", assessor->folder->path,
                            checkpoint->hits[i].id) ||
                   fail(assessor, &cause);
    return done;
}

static void check_queue(const Assessor *assessor, const Backlog *backlog, int target) {
    Arena *arena = assessor->invocation->arena;
    const Target *own = &assessor->plan->targets.items[target];
    int64_t verdicts[VERDICT_COUNT] = {0}, count = 0, cut_off = 0;
    for (const Waiting *waiting = backlog->items; waiting < backlog->items + backlog->count;
         waiting++) {
        bool is_own = target_answers_to(own, waiting->backend);
        verdicts[waiting->verdict] += is_own && !waiting->was_cut_off;
        cut_off += is_own && waiting->was_cut_off;
        count += is_own;
    }
    if (count == 0)
        return;
    Text remark = {arena};
    text_printf(&remark, "%s still queued for triage:", console_amount(arena, count, "failure"));
    for (int verdict = 0, listed = 0; verdict < VERDICT_COUNT; verdict++)
        if (verdicts[verdict] > 0)
            text_printf(&remark, "%s %lld %s", listed++ ? "," : "", (long long)verdicts[verdict],
                        verdict_name((Verdict)verdict));
    if (cut_off > 0)
        text_printf(&remark, "%s %lld cut off before a verdict", count > cut_off ? "," : "",
                    (long long)cut_off);
    add_check(assessor, &(Check){STANDING_PENDING,
                                 {"fresh cases", own->label, own->config.fault},
                                 .remark = text_string(&remark)});
}

static void check_some_pass(const Assessor *assessor, int target) {
    const Target *own = &assessor->plan->targets.items[target];
    if (!assessor->plan->only_triages && assessor->tally->passes[target] <= 0)
        add_check(assessor,
                  &(Check){STANDING_NO_PASS,
                           {"fresh cases", own->label, own->config.fault},
                           .remark = "no case passed, so nothing shows that the backend works"});
}

// A file that cannot be read was not rerun, and may well be of an open bug.
static bool check_all_readable(const Assessor *assessor, const Backlog *backlog) {
    Diagnostic cause;
    bool readable = listing_check_readable(assessor->folder);
    for (int i = 0; i < backlog->unreadable.count; i++)
        console_error(backlog->unreadable.lines[i]);
    if (readable && backlog->unreadable.count == 0)
        return true;
    diagnose(
        &cause,
        "not every finding could be rerun; mend or remove those files, the first of which is %s",
        (readable ? backlog->unreadable : assessor->folder->unreadable).lines[0]);
    return fail(assessor, &cause);
}

static bool check_no_internal(const Assessor *assessor) {
    const Tally *tally = assessor->tally;
    int64_t internal = tally->verdicts[VERDICT_INTERNAL]; // reruns are not among the verdicts
    Diagnostic cause;
    if (!tally->first_internal)
        return true;
    diagnose(&cause, "edgewise itself failed on %s, which is no finding; first on %s",
             console_amount(assessor->invocation->arena, internal ? internal : 1, "case"),
             tally->first_internal);
    return fail(assessor, &cause);
}

bool assess_campaign(Invocation *invocation, Plan *plan, const Known *known, Folder *folder,
                     Decision *decision, Assessment *assessment) {
    Arena *arena = invocation->arena;
    Assessor assessor = {
        invocation,     plan, folder, decision, &assessment->tally, builds_make(arena, plan),
        decision->count};
    Diagnostic cause;
    double cutoff = plan->seconds > 0 ? process_clock() + plan->seconds + TOTAL_OVERTIME : INFINITY;
    plan->known = known->path ? known_matcher_new(known) : (KnownMatcher){0};
    bool done =
        campaign_run(arena, plan, folder, &assessment->tally, &cause) || fail(&assessor, &cause);
    done = check_no_internal(&assessor) && done;
    process_set_cutoff(cutoff);
    done = check_findings(&assessor) && done;
    process_set_cutoff(INFINITY);
    builds_stop(&assessor.builds);
    known_matcher_free(&plan->known);
    done = (backlog_read(arena, folder, &assessment->backlog, &cause) || fail(&assessor, &cause)) &&
           done;
    for (int target = 0; target < plan->targets.count; target++) {
        check_queue(&assessor, &assessment->backlog, target);
        if (done)
            check_some_pass(&assessor, target);
    }
    return check_all_readable(&assessor, &assessment->backlog) && done;
}
