// Read from queued_failure_triage, at the end, upwards. Whatever a failure leads to is on the disk
// before its file goes.
#include "harness/campaign/queued_failure.h"

#include <math.h>
#include <string.h>

#include "harness/campaign/hits.h"
#include "harness/support/console.h"
#include "harness/support/process.h"
#include "harness/triage/evidence.h"
#include "harness/triage/triage.h"
#include "reports/escape.h"
#include "reports/identity.h"

// A case with more bugs than this is not examined further.
enum { MOST_CUTS = 32 };

bool queued_failure_add(const Triager *triager, Arena *arena, int target, const Sandbox *sandbox,
                        Pending *pending, Diagnostic *diagnostic) {
    const Campaign *campaign = triager->campaign;
    const Target *own = &campaign->plan->targets.items[target];
    pending->backend = own->label;
    pending->planted = own->config.fault;
    pending->version = sandbox->version;
    pending->run = campaign->id;
    pending->keeps_program |= campaign->plan->generator.keeps_program;
    int source = repeats_source(target, own->config.fault != NULL);
    bool is_quick =
        !pending->finding && repeats_named_by(campaign->repeats, arena, source, &pending->outcome);
    if (!queue_add(arena, campaign->folder, pending, is_quick, diagnostic))
        return false;
    campaign->shared->queued += !pending->finding;
    campaign->shared->arrivals++;
    return true;
}

typedef struct {
    const Triager *triager;
    const Campaign *campaign;
    Arena *arena;
    int target;
    SandboxPair *pair;
    Pending pending;
    Triage triage;
    TriageResult result;
    bool has_passed_since; // the rest of the case has, in the same process
    bool is_saved;         // as its finding's file
    Diagnostic *diagnostic;
} Task;

static bool is_of_this_run(const Task *task) {
    return strcmp(task->pending.run, task->campaign->id) == 0;
}

// The generator and the reference each worked out what the case gives. Only if they agree can a
// backend be blamed. A file of an earlier release may have become invalid, too.
static bool is_sound(Task *task) {
    CheckedCase checked = {task->pending.subject};
    Diagnostic invalid;
    const char *objection =
        reference_expect_deeply(task->arena, &checked.subject, &checked.expectation, &invalid)
            ? expectation_inconclusive(&checked.subject, &checked.expectation)
            : invalid.message;
    Outcome stored = objection ? (Outcome){VERDICT_PASS} : judge_stored(task->arena, &checked);
    objection = stored.reference_disagrees ? stored.message : objection;
    if (objection)
        task->result = (TriageResult){
            TRIAGE_CLEARED,
            {VERDICT_INTERNAL,
             .message = arena_printf(task->arena, "a bad generated case: %s", objection)}};
    return !objection;
}

static void amend_verdict(const Task *task) {
    Verdict counted, right = task->result.outcome.verdict;
    if (!is_of_this_run(task) || !task->pending.counted ||
        !verdict_parse(task->pending.counted, &counted) ||
        verdict_is_divergence(counted) == verdict_is_divergence(right))
        return;
    task->triager->stats->verdicts[counted]--;
    task->triager->stats->verdicts[right]++;
    backend_stats_amend(task->campaign->backend_stats[task->target], counted, right);
}

static bool clear(const Task *task) {
    const Campaign *campaign = task->campaign;
    const Outcome *outcome = &task->result.outcome;
    const char *name = task->pending.name;
    if (outcome->verdict == VERDICT_INTERNAL) {
        Diagnostic cause;
        diagnose(&cause, "superseded/%s on %s: %s", name, task->pending.backend, outcome->message);
        shared_state_note_internal(campaign->shared, &cause);
    } else if (is_of_this_run(task) || task->pending.is_suspicion || task->pending.finding) {
        return true;
    } else {
        console_print(stderr, "%s is now %s, and moves to superseded/\n",
                      escape_line(task->arena, queue_path(task->arena, campaign->folder, name)),
                      verdict_name(outcome->verdict));
    }
    return queue_retire(task->arena, campaign->folder, name, task->diagnostic);
}

// A case counts once for a finding, however many of its calls have that bug.
static bool takes_count(Task *task) {
    Lines *ids = &task->pending.counted_for, grown = {0};
    for (int i = 0; i < ids->count; i++) {
        if (strcmp(ids->lines[i], task->result.id) == 0)
            return false;
        ARENA_PUSH(task->arena, grown.lines, grown.count, ids->lines[i]);
    }
    ARENA_PUSH(task->arena, grown.lines, grown.count, task->result.id);
    *ids = grown;
    return !task->pending.finding;
}

// Its reduction may have changed the culprit, but the finding has been announced under this id. The
// title is of the case that is kept.
static void keep_early_id(Task *task) {
    TriageResult *result = &task->result;
    Finding early;
    if (!task->pending.finding ||
        !folder_load_finding(task->arena, task->campaign->folder, task->pending.finding, &(Case){0},
                             &early, &(Diagnostic){0}) ||
        !signature_same_symptom(task->arena, &early.outcome, &result->finding.outcome))
        return;
    identity_add_key(task->arena, &early, result->id);
    early.signature.title = result->finding.signature.title;
    result->finding.signature = early.signature;
    result->finding.aliases = early.aliases;
    result->id = early.signature.id;
    memcpy(result->trigger.id, result->id, sizeof result->trigger.id);
}

// The reduced case shows which features are to blame, should the bug turn out to be common.
static void warn_steering(const Task *task) {
    const Finding *finding = &task->result.finding;
    if (!task->campaign->plan->steers || !(finding->reduced || finding_is_rough(finding)))
        return;
    Features features = steering_features(task->arena, &task->result.subject);
    steering_note_failed(&task->campaign->feature_stats[task->target], &features,
                         &finding->outcome);
}

static bool queue_reduction(const Task *task) {
    Pending later = task->pending;
    later.finding = task->result.id;
    later.counted = NULL;
    return queued_failure_add(task->triager, task->arena, task->target, &task->pair->sandbox,
                              &later, task->diagnostic);
}

// The known issues are consulted now, while there is time, and remember their answer for the end.
static bool complete_finding(Task *task) {
    const Campaign *campaign = task->campaign;
    TriageResult *result = &task->result;
    SandboxPair *plain = builds_pair(&task->triager->builds, task->target, false);
    Sandbox *sandbox = sandbox_pair_choose(plain, result->finding.planted != NULL);
    KnownMatch match;
    time_log_enter(task->triage.time, ACTIVITY_KNOWN);
    if (!known_match(&campaign->plan->known, plain, task->arena, &result->subject, &result->finding,
                     &(Traits){0}, &match, task->diagnostic))
        return false;
    time_log_enter(task->triage.time, ACTIVITY_LOCALIZE);
    return !task->is_saved ||
           !evidence_add(task->arena, sandbox, &result->subject, &result->finding) ||
           folder_save_finding(task->arena, campaign->folder, &result->subject, &result->finding,
                               task->diagnostic);
}

static bool file_finding(Task *task) {
    TriageResult *result = &task->result;
    keep_early_id(task);
    if (!hits_add_finding(task->campaign, task->arena, result->sandbox, &result->subject,
                          &result->finding, takes_count(task), &task->is_saved, task->diagnostic))
        return false;
    if (task->campaign->plan->stop_at_first && result->end == TRIAGE_FOUND)
        task->campaign->shared->stopping = true;
    warn_steering(task);
    bool needs_reduction =
        result->end == TRIAGE_GROUPED && (task->is_saved || task->campaign->plan->stop_at_first);
    return !needs_reduction || queue_reduction(task);
}

static bool queue_rest(Task *task) {
    Pending rest = {.instrumented = task->pending.instrumented,
                    .is_suspicion = true,
                    .cuts = task->pending.cuts + 1,
                    .counted_for = task->pending.counted_for};
    if (task->campaign->shared->stopping || rest.cuts > MOST_CUTS || task->pending.keeps_program)
        return true;
    if (!triage_run_rest(&task->triage, &task->result, &rest.subject, &rest.outcome,
                         task->diagnostic))
        return false;
    task->has_passed_since = rest.outcome.verdict == VERDICT_PASS &&
                             rest.subject.program.output_count > 0 &&
                             task->result.sandbox == &task->pair->sandbox;
    return (!verdict_is_divergence(rest.outcome.verdict) ||
            queued_failure_add(task->triager, task->arena, task->target, &task->pair->sandbox,
                               &rest, task->diagnostic));
}

static bool keep_for_later(Task *task) {
    task->campaign->shared->arrivals++;
    if (task->pending.progress.confirmed) {
        task->pending.version = task->pair->sandbox.version;
        task->pending.planted = task->pair->sandbox.target->config.fault;
    }
    return queue_update(task->arena, task->campaign->folder, &task->pending, task->diagnostic);
}

// What an earlier run has queued is kept, since that run may have had no baseline.
static bool pass_over(const Task *task) {
    const Campaign *campaign = task->campaign;
    if (is_of_this_run(task))
        queue_remove(task->arena, campaign->folder, task->pending.name);
    else if (!queue_retire(task->arena, campaign->folder, task->pending.name, task->diagnostic))
        return false;
    campaign->shared->queued -= !task->pending.finding;
    campaign->shared->shared_failures += task->pending.cuts == 0 && !task->pending.finding;
    return true;
}

static bool conclude(Task *task) {
    TriageEnd end = task->result.end;
    if (end == TRIAGE_UNFINISHED)
        return keep_for_later(task);
    if (end == TRIAGE_SHARED)
        return pass_over(task);
    if (end == TRIAGE_HIDDEN) {
        console_print(stderr,
                      "%s is now %s, which may hide its bug. It stays queued until it runs, or you "
                      "remove it.\n",
                      escape_line(task->arena, queue_path(task->arena, task->campaign->folder,
                                                          task->pending.name)),
                      verdict_name(task->result.outcome.verdict));
        return true;
    }
    amend_verdict(task);
    task->pending.counted = NULL;
    bool concluded =
        end == TRIAGE_CLEARED ? clear(task)
        : end == TRIAGE_REPEAT
            ? !takes_count(task) || hits_count(task->campaign, task->result.id, task->diagnostic)
            : file_finding(task);
    if (!concluded)
        return false;
    if (end != TRIAGE_CLEARED) {
        triage_learn(&task->triage, &task->result);
        // Until the rest has been run, another bug may hide in the case.
        if (!queue_rest(task))
            return process_interrupted() && keep_for_later(task);
    }
    queue_remove(task->arena, task->campaign->folder, task->pending.name);
    task->campaign->shared->queued -= !task->pending.finding;
    return end == TRIAGE_CLEARED || end == TRIAGE_REPEAT || complete_finding(task);
}

bool queued_failure_triage(const Triager *triager, Arena *arena, const char *name, double deadline,
                           bool *is_ours, Diagnostic *diagnostic) {
    const Campaign *campaign = triager->campaign;
    Task task = {triager, campaign, arena, .diagnostic = diagnostic};
    Pending *pending = &task.pending;
    Diagnostic unreadable; // the summary will say so
    *is_ours = queue_load(arena, campaign->folder, name, pending, &unreadable) &&
               (task.target = plan_find_target(campaign->plan, pending->backend)) >= 0 &&
               (task.pair = builds_pair(&triager->builds, task.target, pending->instrumented));
    if (!*is_ours)
        return true;
    triager->stats->target = task.target;
    Sandbox *sandbox = &task.pair->sandbox;
    bool was_seen_alone = is_of_this_run(&task) && !outcome_needs_pack(&pending->outcome) &&
                          (!pending->is_suspicion || pending->cuts > 0);
    task.triage =
        (Triage){arena,
                 sandbox,
                 task.pair->control.target ? &task.pair->control : NULL,
                 deadline,
                 .runs_again = !was_seen_alone,
                 !is_of_this_run(&task),
                 .repeats = campaign->repeats,
                 task.target,
                 &triager->stats->time,
                 .is_hurried = isfinite(deadline) && !plan_excuses_failures(campaign->plan) &&
                               campaign->shared->queued > 1,
                 triager->builds.baseline};
    bool done = (!is_sound(&task) || triage_run(&task.triage, pending, &task.result, diagnostic)) &&
                conclude(&task);
    *is_ours = task.result.end != TRIAGE_HIDDEN;
    if (verdict_is_wrong_result(pending->outcome.verdict))
        triager->may_be_spoilt[task.target] = !task.has_passed_since;
    return done;
}
