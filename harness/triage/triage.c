// Read from triage_run upwards. A step returns false on an interrupt or if the backend cannot be
// run, and sets the result's `end` once there is nothing left to do.
#include "harness/triage/triage.h"

#include <stdio.h>
#include <string.h>

#include "harness/exec/companions.h"
#include "harness/support/process.h"
#include "harness/triage/baseline.h"
#include "harness/triage/confirm.h"
#include "harness/triage/evidence.h"
#include "harness/triage/localize.h"
#include "harness/triage/pack_triage.h"
#include "harness/triage/reduction.h"

// A form that has proven this many repeats is reduced once more, then at four times as many, and so
// on.
enum { FIRST_AUDIT = 16 };

typedef struct {
    uint64_t form;
    int calls;
} SeenForm;

typedef struct {
    const Triage *triage;
    Arena *arena;
    Pending *failure;
    TriageProgress *progress;
    TriageResult *result;
    Diagnostic *diagnostic;
    bool is_audit;

    int seen_count;
    SeenForm *seen; // on the way to the reduced case
} TriageJob;

static bool is_over(const TriageJob *job) {
    return job->result->end != TRIAGE_UNFINISHED;
}

static Sandbox *sandbox_of(const TriageJob *job) {
    const Triage *triage = job->triage;
    return job->progress->is_real && triage->control ? triage->control : triage->sandbox;
}

static int source_of(const TriageJob *job) {
    return repeats_source(job->triage->target, sandbox_of(job)->target->config.fault != NULL);
}

static CheckedCase checked_of(Arena *arena, const Case *subject) {
    CheckedCase checked = {*subject};
    Diagnostic invalid;
    if (!reference_expect_deeply(arena, subject, &checked.expectation, &invalid))
        bug("an invalid case has reached triage: %s", invalid.message);
    return checked;
}

static bool clear(const TriageJob *job, Outcome outcome) {
    job->result->end = TRIAGE_CLEARED;
    job->result->outcome = outcome;
    return true;
}

static Trigger trigger_of(Arena *arena, int source, const Sandbox *sandbox, const Case *subject,
                          const Finding *finding) {
    const Outcome *outcome = &finding->outcome;
    Trigger trigger = {source, .calls = NO_CALLS_KNOWN, repeats_symptom(arena, outcome)};
    trigger.is_named = !signature_needs_traits(outcome) && !outcome->culprit &&
                       !outcome_needs_pack(outcome) && !outcome->flaky &&
                       !reduction_may_find_cause(sandbox, outcome);
    if (finding->reduced) {
        trigger.traits = traits_essential(arena, subject);
        trigger.calls = program_operator_count(&subject->program);
    }
    snprintf(trigger.id, sizeof trigger.id, "%s", finding->signature.id);
    return trigger;
}

static bool find(const TriageJob *job, TriageEnd end, const Case *subject, Outcome outcome,
                 bool reduced) {
    TriageResult *result = job->result;
    const Sandbox *sandbox = sandbox_of(job);
    result->end = end;
    result->subject = *subject;
    result->outcome = outcome;
    result->finding = (Finding){.backend = sandbox->target->label,
                                .version = sandbox->version,
                                .planted = sandbox->target->config.fault,
                                .outcome = outcome,
                                .reduced = reduced,
                                .repeats = job->progress->repeats,
                                .attempts = job->progress->attempts};
    result->finding.signature = finding_signature(job->arena, &result->finding, subject);
    result->id = result->finding.signature.id;
    result->trigger = trigger_of(job->arena, source_of(job), sandbox, subject, &result->finding);
    return true;
}

static bool repeat(const TriageJob *job, const char *id) {
    job->result->end = TRIAGE_REPEAT;
    job->result->id = id;
    job->result->outcome = job->failure->outcome;
    return true;
}

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool backend_has_changed(const TriageJob *job) {
    const Sandbox *sandbox = job->triage->sandbox;
    return strcmp(job->failure->version, sandbox->version) != 0 ||
           !same_text(job->failure->planted, sandbox->target->config.fault);
}

// For a failure that has not come again as users compile. One that the shortcuts bring back is
// theirs.
static bool clear_if_of_shortcut(const TriageJob *job, const CheckedCase *checked) {
    Sandbox *sandbox = job->triage->sandbox;
    Execution again;
    if (!job->failure->outcome.screened)
        return true;
    sandbox->may_screen = true;
    bool ran = observe_backend(sandbox, job->arena, checked, &again, job->diagnostic);
    sandbox->may_screen = false;
    if (ran && again.outcome.screened && verdict_is_divergence(again.outcome.verdict))
        clear(job, (Outcome){VERDICT_PASS});
    return ran;
}

// A failure that does not come again is flaky, unless there is a better reason.
static bool run_again(const TriageJob *job, const CheckedCase *checked, bool was_confirmed) {
    Pending *failure = job->failure;
    Execution again;
    double started = process_clock();
    if (!observe_backend(job->triage->sandbox, job->arena, checked, &again, job->diagnostic))
        return false;
    Verdict verdict = again.outcome.verdict;
    bool is_hidden = verdict == VERDICT_UNSUPPORTED ||
                     (verdict_is_wrong_result(failure->outcome.verdict) &&
                      verdict_is_divergence(verdict) && !verdict_is_wrong_result(verdict));
    if (is_hidden && job->triage->is_of_earlier_run && !failure->is_suspicion &&
        !failure->finding) {
        job->result->end = TRIAGE_HIDDEN;
        job->result->outcome = again.outcome;
        return true;
    }
    if (verdict_is_divergence(verdict)) {
        failure->outcome = again.outcome;
        return true;
    }
    // A pack that runs out of time is split, though its cases together may well need longer.
    bool was_only_slow = outcome_needs_pack(&failure->outcome) &&
                         failure->outcome.verdict == VERDICT_TIMEOUT &&
                         process_clock() - started > job->triage->sandbox->target->timeout_seconds;
    if (verdict == VERDICT_INTERNAL || failure->is_suspicion || was_only_slow ||
        (verdict == VERDICT_PASS && (was_confirmed || backend_has_changed(job))))
        return clear(job, again.outcome);
    return clear_if_of_shortcut(job, checked);
}

// First the companions go, as far as they can, and then the case itself is reduced among them.
static bool examine_pack(const TriageJob *job, const CheckedCase *checked) {
    TriageProgress *progress = job->progress;
    Sandbox *sandbox = job->triage->sandbox;
    Outcome outcome = job->failure->outcome;
    Confirmation confirmation = TRIAGE_CONFIRMATION;
    if (!confirm_failure(sandbox, job->arena, checked, &outcome, &confirmation, job->diagnostic))
        return false;
    progress->repeats = confirmation.repeats;
    progress->attempts = confirmation.attempts;
    if (progress->repeats == 0)
        return job->failure->is_suspicion
                   ? clear(job, (Outcome){VERDICT_PASS})
                   : find(job, TRIAGE_FOUND, &checked->subject, outcome, false);
    time_log_enter(job->triage->time, ACTIVITY_REDUCE);
    progress->smallest =
        pack_triage_reduce(sandbox, job->arena, checked, &outcome, job->triage->deadline);
    progress->outcome = outcome;
    return progress->confirmed = true;
}

// A case that fails without the planted fault too has found a real bug, and is followed up as one.
static bool assign_blame(const TriageJob *job, const CheckedCase *checked) {
    Execution control;
    if (!job->triage->control)
        return true;
    if (!judge_backend(job->triage->control, job->arena, checked, &control, job->diagnostic))
        return false;
    job->progress->is_real = verdict_is_divergence(control.outcome.verdict);
    if (job->progress->is_real)
        job->failure->outcome = control.outcome;
    return true;
}

static void begin_dedup(const TriageJob *job) {
    job->result->dedup = (Dedup){job->arena,     sandbox_of(job),        job->triage->repeats,
                                 source_of(job), &job->failure->subject, &job->failure->outcome};
}

static bool is_due_for_audit(const TriageJob *job, int64_t uses) {
    while (uses > FIRST_AUDIT && uses % 4 == 0)
        uses /= 4;
    return uses == FIRST_AUDIT && !sandbox_of(job)->target->backend->slow;
}

// The reducer's hook.
static bool has_known_form(void *context, Arena *scratch, const Case *subject,
                           const Outcome *outcome) {
    TriageJob *job = context;
    uint64_t form = repeats_form(scratch, source_of(job), subject, outcome);
    int64_t uses = 0;
    const char *id = repeats_find_form(job->triage->repeats, form, &uses);
    ARENA_PUSH(job->arena, job->seen, job->seen_count,
               (SeenForm){form, program_operator_count(&subject->program)});
    job->is_audit |= id && is_due_for_audit(job, uses);
    return id && !job->is_audit && !job->failure->finding && repeat(job, id);
}

static bool look_for_repeat(TriageJob *job) {
    TriageResult *result = job->result;
    Dedup *dedup = &result->dedup;
    const Trigger *named =
        repeats_named_by(dedup->repeats, job->arena, dedup->source, dedup->outcome);
    if (named) {
        result->trigger = *named;
        return repeat(job, named->id);
    }
    dedup->sandbox->may_screen = dedup->outcome->screened;
    bool ran = job->failure->keeps_program || dedup_isolate(dedup, NULL, job->diagnostic);
    dedup->sandbox->may_screen = false;
    if (!ran)
        return false;
    if (dedup->has_part &&
        has_known_form(job, job->arena, &dedup->part.subject, &dedup->part_outcome))
        result->trigger = (Trigger){dedup->source, traits_present(job->arena, &dedup->part.subject),
                                    NO_CALLS_KNOWN};
    return true;
}

static bool count_repeats(const TriageJob *job, const CheckedCase *checked, Outcome *outcome,
                          int *passes) {
    Confirmation confirmation = TRIAGE_CONFIRMATION;
    bool counted = confirm_failure(sandbox_of(job), job->arena, checked, outcome, &confirmation,
                                   job->diagnostic);
    job->progress->repeats = confirmation.repeats;
    job->progress->attempts = confirmation.attempts;
    job->progress->needs_fresh |= outcome->flaky;
    *passes = confirmation.passes;
    return counted;
}

// A bug that reads stale memory shows differently in a used process. Only what a fresh one shows
// can be reduced and grouped.
static bool confirm(const TriageJob *job, const CheckedCase *checked, Outcome *outcome) {
    int passes;
    Execution fresh;
    time_log_enter(job->triage->time, ACTIVITY_CONFIRM);
    if (!count_repeats(job, checked, outcome, &passes))
        return false;
    if (job->progress->repeats > 0 || passes > 0)
        return true;
    sandbox_of(job)->fresh = true;
    if (!judge_backend(sandbox_of(job), job->arena, checked, &fresh, job->diagnostic))
        return false;
    if (!verdict_is_divergence(fresh.outcome.verdict))
        return true;
    *outcome = fresh.outcome;
    return count_repeats(job, checked, outcome, &passes);
}

// On a slow backend a reduction takes minutes, and a message names its finding without one.
static bool is_grouped_early(const TriageJob *job, const Outcome *outcome) {
    return sandbox_of(job)->target->backend->slow && !signature_needs_traits(outcome) &&
           !job->triage->keeps_symptom && !job->failure->finding;
}

// A few compiles find the calls that an error needs. Its finding then has a short program from the
// start, and the search for its culprit has less to look at.
static void remove_code(const TriageJob *job, CheckedCase *checked, Outcome *outcome) {
    const Triage *triage = job->triage;
    Reduction reduction = {sandbox_of(job), .deadline = triage->deadline,
                           .baseline = triage->baseline,
                           .keeps_program = job->failure->keeps_program, .only_removes = true};
    Failure failure = {checked->subject, *outcome};
    time_log_enter(triage->time, ACTIVITY_REDUCE);
    reduction_run(job->arena, &reduction, &failure);
    *checked = checked_of(job->arena, &failure.subject);
    *outcome = failure.outcome;
}

// A part that fails by itself has most of the reduction behind it.
static bool confirm_smallest(const TriageJob *job, const CheckedCase *whole, CheckedCase *smallest,
                             Outcome *outcome) {
    Dedup *dedup = &job->result->dedup;
    *smallest = dedup->has_part ? dedup->part : *whole;
    *outcome = dedup->has_part ? dedup->part_outcome : job->failure->outcome;
    bool removes = !dedup->has_part && outcome->verdict == VERDICT_ERROR &&
                   is_grouped_early(job, outcome) && !job->progress->needs_fresh;
    if (removes)
        remove_code(job, smallest, outcome);
    if (dedup->has_part || removes) {
        if (!confirm(job, smallest, outcome))
            return false;
        if (!outcome->flaky)
            return true;
        begin_dedup(job);
    }
    *smallest = *whole;
    *outcome = job->failure->outcome;
    return confirm(job, smallest, outcome);
}

// Such a part has failed twice, and mostly reduces to a known form within a few steps. On a fast
// backend those cost less than a fresh process, which is left to the write-up.
static bool take_part_on_trust(const TriageJob *job) {
    const Dedup *dedup = &job->result->dedup;
    TriageProgress *progress = job->progress;
    if (!dedup->has_part || dedup->sandbox->target->backend->slow)
        return false;
    progress->smallest = dedup->part.subject;
    progress->outcome = dedup->part_outcome;
    return progress->confirmed = true;
}

static bool group_early(const TriageJob *job, const CheckedCase *checked) {
    Outcome outcome = job->progress->outcome;
    if (!is_grouped_early(job, &outcome))
        return true;
    return localize_culprit(sandbox_of(job), job->arena, checked, &outcome, NULL,
                            job->diagnostic) &&
           find(job, TRIAGE_GROUPED, &checked->subject, outcome, false);
}

static bool place(const TriageJob *job, const CheckedCase *checked, Outcome outcome) {
    TriageProgress *progress = job->progress;
    if (job->failure->is_suspicion && progress->repeats == 0)
        return clear(job, (Outcome){VERDICT_PASS});
    if (progress->repeats == 0 && !clear_if_of_shortcut(job, checked))
        return false;
    if (is_over(job))
        return true;
    time_log_enter(job->triage->time, ACTIVITY_LOCALIZE);
    if (!localize_layer(sandbox_of(job), job->arena, checked, &outcome, job->diagnostic))
        return false;
    if (!verdict_is_divergence(outcome.verdict))
        return clear(job, outcome);
    if (progress->repeats == 0)
        return find(job, TRIAGE_FOUND, &checked->subject, outcome, false);
    progress->smallest = checked->subject;
    progress->outcome = outcome;
    bool grouped = group_early(job, checked);
    progress->confirmed = grouped;
    return grouped;
}

static bool ask_baseline(const TriageJob *job, const CheckedCase *checked) {
    const Triage *triage = job->triage;
    bool shares = false;
    if (triage->baseline && !baseline_shares_with(triage->baseline, triage->sandbox, job->arena,
                                                  checked, &shares, job->diagnostic))
        return false;
    if (shares)
        *job->result = (TriageResult){TRIAGE_SHARED, job->failure->outcome};
    return true;
}

// All that comes before the reduction.
static bool examine(TriageJob *job, bool runs_again, bool was_confirmed) {
    const Triage *triage = job->triage;
    Pending *failure = job->failure;
    CheckedCase whole = checked_of(job->arena, &failure->subject), smallest;
    Outcome outcome;
    time_log_enter(triage->time, ACTIVITY_CONFIRM);
    if (runs_again && !run_again(job, &whole, was_confirmed))
        return false;
    if (!is_over(job) && !ask_baseline(job, &whole))
        return false;
    if (is_over(job))
        return true;
    if (outcome_needs_pack(&failure->outcome) && companions_exist(&failure->subject))
        return examine_pack(job, &whole);
    if (companions_exist(&failure->subject))
        companions_attach(job->arena, &failure->subject, &(Companions){0});
    whole.subject = failure->subject;
    time_log_enter(triage->time, ACTIVITY_REPEATS);
    if (!assign_blame(job, &whole))
        return false;
    begin_dedup(job);
    if (triage->repeats && !job->progress->needs_fresh && !failure->finding &&
        !look_for_repeat(job))
        return false;
    return is_over(job) || take_part_on_trust(job) ||
           (confirm_smallest(job, &whole, &smallest, &outcome) && place(job, &smallest, outcome));
}

// Whether the smallest case so far, from an earlier run, still fails as it did. That run may not
// have heeded the baseline.
static bool check_progress(const TriageJob *job) {
    TriageProgress *progress = job->progress;
    CheckedCase checked = checked_of(job->arena, &progress->smallest);
    Execution execution;
    time_log_enter(job->triage->time, ACTIVITY_CONFIRM);
    if (!observe_backend(sandbox_of(job), job->arena, &checked, &execution, job->diagnostic))
        return false;
    if (backend_has_changed(job) || job->triage->baseline ||
        (!progress->outcome.flaky &&
         !signature_same_symptom(job->arena, &execution.outcome, &progress->outcome)))
        *progress = (TriageProgress){0};
    return true;
}

// Most of a reduction goes to sizes and data, which tell nothing of a bug that has a culprit.
static bool may_stay_rough(const TriageJob *job) {
    const Sandbox *sandbox = sandbox_of(job);
    const Outcome *outcome = &job->progress->outcome;
    bool is_of_last_layer =
        !outcome->layer || (sandbox->layer_count > 0 &&
                            strcmp(outcome->layer, sandbox->layers[sandbox->layer_count - 1]) == 0);
    return job->triage->is_hurried && !job->failure->finding && !job->progress->has_no_culprit &&
           sandbox->target->backend->slow && verdict_is_wrong_result(outcome->verdict) &&
           !outcome->flaky && is_of_last_layer;
}

static Failure reduce(TriageJob *job) {
    const Triage *triage = job->triage;
    TriageProgress *progress = job->progress;
    Reduction reduction = {sandbox_of(job),
                           progress->is_real ? NULL : triage->control,
                           triage->deadline,
                           progress->needs_fresh,
                           !triage->keeps_symptom,
                           triage->repeats ? has_known_form : NULL,
                           job,
                           may_stay_rough(job),
                           triage->baseline,
                           job->failure->keeps_program};
    Failure failure = {progress->smallest, progress->outcome, progress->refused};
    time_log_enter(triage->time, ACTIVITY_REDUCE);
    reduction_run(job->arena, &reduction, &failure);
    progress->smallest = failure.subject;
    progress->outcome = failure.outcome;
    progress->refused = failure.refused;
    return failure;
}

// A reduction may slip: to a case that fails only after others in the same process, or to one that
// PyTorch itself gets wrong. There is then no finding yet.
static bool write_up(const TriageJob *job, bool is_rough) {
    Sandbox *sandbox = sandbox_of(job);
    CheckedCase checked = checked_of(job->arena, &job->progress->smallest);
    Outcome outcome = job->progress->outcome;
    Execution execution;
    int passes;
    time_log_enter(job->triage->time, ACTIVITY_CONFIRM);
    sandbox->fresh = true;
    sandbox->wants_texts = true;
    bool ran = observe_backend(sandbox, job->arena, &checked, &execution, job->diagnostic);
    sandbox->wants_texts = false;
    if (!ran)
        return false;
    bool repeats = signature_same_symptom(job->arena, &execution.outcome, &outcome);
    if (outcome.flaky || !repeats || !sandbox->target->backend->slow) {
        if (!count_repeats(job, &checked, &outcome, &passes))
            return false;
    }
    job->progress->repeats += repeats;
    job->progress->attempts++;
    outcome.flaky |= !repeats;
    time_log_enter(job->triage->time, ACTIVITY_LOCALIZE);
    if (job->progress->repeats == 0)
        return true;
    if (!localize_layer(sandbox, job->arena, &checked, &outcome, job->diagnostic))
        return false;
    if (!verdict_is_divergence(outcome.verdict))
        return true;
    if (!localize_culprit(sandbox, job->arena, &checked, &outcome, &execution.texts,
                          job->diagnostic))
        return false;
    job->progress->has_no_culprit = !outcome.culprit;
    if (is_rough && !outcome.culprit)
        return true;
    outcome.digest = NULL;
    find(job, is_rough ? TRIAGE_GROUPED : TRIAGE_FOUND, &checked.subject, outcome, !is_rough);
    job->result->finding.texts = execution.texts;
    job->result->finding.contrast = evidence_contrast(job->arena, &checked, &execution);
    return true;
}

// The bug is looked for, in other cases, under the operators that this one had.
static void note_trigger(const TriageJob *job, const Failure *failure) {
    TriageResult *result = job->result;
    if (result->end == TRIAGE_REPEAT)
        result->trigger =
            (Trigger){source_of(job), .symptom = repeats_symptom(job->arena, &failure->outcome)};
    memcpy(result->trigger.traits.ops, failure->needed.ops, sizeof failure->needed.ops);
    result->trigger.calls = failure->needed_calls;
    if (result->end == TRIAGE_REPEAT)
        result->trigger.traits.edges = failure->needed.edges;
    for (const SeenForm *seen = job->seen; seen < job->seen + job->seen_count; seen++)
        if (seen->calls <= failure->needed_calls)
            ARENA_PUSH(job->arena, result->forms, result->form_count, seen->form);
}

static bool reduce_and_write_up(TriageJob *job, bool *has_slipped) {
    Failure failure;
    do {
        failure = reduce(job);
        if (!is_over(job) && !failure.finished)
            return process_interrupted() || sandbox_start(sandbox_of(job), job->diagnostic);
        if (!is_over(job) && !write_up(job, failure.is_rough))
            return false;
    } while (failure.is_rough && job->progress->has_no_culprit);
    *has_slipped = !is_over(job);
    if (is_over(job))
        note_trigger(job, &failure);
    return true;
}

static bool take_steps(TriageJob *job) {
    TriageProgress *progress = job->progress;
    bool runs_again = job->triage->runs_again, was_confirmed = progress->confirmed;
    if (!sandbox_start(job->triage->sandbox, job->diagnostic) ||
        (was_confirmed && runs_again && !check_progress(job)))
        return false;
    begin_dedup(job);
    for (;; runs_again = false) {
        if (!progress->confirmed && !examine(job, runs_again, was_confirmed))
            return false;
        const TriageProgress before = *progress;
        bool has_slipped = false;
        if (!is_over(job) && !reduce_and_write_up(job, &has_slipped))
            return false;
        if (!has_slipped)
            return true;
        *progress = before;
        if (before.needs_fresh)
            return find(job, TRIAGE_FOUND, &before.smallest, before.outcome, false);
        *progress = (TriageProgress){.needs_fresh = true};
        job->seen_count = 0;
    }
}

bool triage_run(const Triage *triage, Pending *failure, TriageResult *result,
                Diagnostic *diagnostic) {
    TriageJob job = {triage, triage->arena, failure, &failure->progress, result, diagnostic};
    *result = (TriageResult){TRIAGE_UNFINISHED};
    bool ran = take_steps(&job);
    result->sandbox = sandbox_of(&job);
    if (!ran)
        result->end = TRIAGE_UNFINISHED;
    return ran || process_interrupted();
}

void triage_learn(const Triage *triage, const TriageResult *result) {
    for (int i = 0; i < result->form_count; i++)
        repeats_add_form(triage->repeats, result->forms[i], result->id);
    if (!outcome_needs_pack(&result->outcome) &&
        (result->trigger.calls != NO_CALLS_KNOWN || result->trigger.is_named))
        repeats_add_trigger(triage->repeats, &result->trigger);
}

bool triage_run_rest(const Triage *triage, TriageResult *result, Case *rest, Outcome *outcome,
                     Diagnostic *diagnostic) {
    Dedup *dedup = &result->dedup;
    const Trigger *trigger = &result->trigger;
    time_log_enter(triage->time, ACTIVITY_REPEATS);
    *outcome = (Outcome){VERDICT_PASS};
    if (outcome_needs_pack(&result->outcome)) // the case has passed alone
        return true;
    bool needs_part =
        !dedup->has_part && !trigger->is_named && (trigger->calls == 0 || trigger->calls == 1);
    dedup->sandbox->may_screen = true;
    bool ran = (!needs_part || dedup_isolate(dedup, trigger, diagnostic)) &&
               dedup_run_rest(dedup, trigger, outcome, diagnostic);
    dedup->sandbox->may_screen = false;
    if (!ran)
        return false;
    *rest = dedup->rest.subject;
    if (trigger->is_named && repeats_symptom(triage->arena, outcome) == trigger->symptom)
        *outcome = (Outcome){VERDICT_PASS}; // the same finding, by another operator
    return true;
}

void triage_learn_stored(Arena *arena, Repeats *repeats, int target, const Sandbox *sandbox,
                         const Case *subject, const Finding *finding) {
    int source = repeats_source(target, finding->planted != NULL);
    Trigger trigger = trigger_of(arena, source, sandbox, subject, finding);
    if (trigger.calls != NO_CALLS_KNOWN || trigger.is_named)
        repeats_add_trigger(repeats, &trigger);
    if (finding->reduced)
        repeats_add_form(repeats, repeats_form(arena, source, subject, &finding->outcome),
                         finding->signature.id);
}
