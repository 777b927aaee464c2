// Read from triage_failure, at the end, upwards. docs/triage.md gives the reasons.
#include "harness/triage/triage.h"

#include <math.h>
#include <string.h>

#include "harness/support/process.h"
#include "harness/triage/dedup.h"

// A rerun costs a slow backend seconds, so it gets more than one only to measure a rate.
enum { CONFIRMATIONS = 3, SLOW_CONFIRMATIONS = 1, CONFIRMATIONS_IF_FLAKY = 5 };
static const double LONGEST_REDUCTION_SECONDS = 600;
// For a reduction, after the campaign's time is up.
static const double OVERTIME_SECONDS = 30, SLOW_OVERTIME_SECONDS = 120;

// The generator and the reference each worked out what the case gives. Only if they agree can a
// backend be blamed.
static void check_generator(Arena *arena, const CheckedCase *checked, Outcome *outcome) {
    CheckedCase again = {checked->subject};
    Diagnostic invalid;
    const char *objection = reference_expect(arena, &again.subject, &again.expectation, &invalid)
                                ? expectation_inconclusive(&again.subject, &again.expectation)
                                : invalid.message;
    if (!objection)
        objection = judge_stored(arena, &again).message;
    if (objection)
        *outcome = (Outcome){VERDICT_INTERNAL,
                             .message = arena_printf(arena, "a bad generated case: %s", objection)};
}

// A case that fails without the planted fault too has found a real bug, and is followed up as one.
static bool assign_blame(const Triage *triage, const CheckedCase *checked, Suspect *suspect,
                         Diagnostic *diagnostic) {
    SandboxPair *pair = triage->pair;
    suspect->sandbox = &pair->sandbox;
    if (!pair->control.target)
        return true;
    Execution control;
    if (!judge_backend(&pair->control, triage->arena, checked, &control, diagnostic))
        return false;
    if (verdict_is_divergence(control.outcome.verdict)) {
        suspect->sandbox = &pair->control;
        suspect->failure.outcome = control.outcome;
    } else {
        suspect->control = &pair->control;
    }
    return true;
}

static void reduce(const Triage *triage, Suspect *suspect) {
    Arena *arena = triage->arena;
    Failure *failure = &suspect->failure;
    bool slow = suspect->sandbox->target->backend->slow;
    double deadline =
        fmin(process_clock() + LONGEST_REDUCTION_SECONDS,
             triage->campaign->deadline + (slow ? SLOW_OVERTIME_SECONDS : OVERTIME_SECONDS));
    triage->stats->reducing = true;
    reduction_run(arena, suspect->sandbox, suspect->control,
                  signature_symptom(arena, &failure->outcome), deadline, failure);
    // Only now, when nothing is left that the failure does not need, may it turn into its cause.
    if (failure->finished && suspect_may_have_deeper_cause(suspect))
        reduction_run(arena, suspect->sandbox, suspect->control, NULL, deadline, failure);
    triage->stats->reducing = false;
}

// A reduction may slip: to a case that fails only after others in the same process, or to one that
// PyTorch itself gets wrong. The original then has to serve.
static bool write_up(const Triage *triage, Suspect *suspect, const Failure *original,
                     Diagnostic *diagnostic) {
    Arena *arena = triage->arena;
    Sandbox *sandbox = suspect->sandbox;
    Outcome *outcome = &suspect->failure.outcome;
    CheckedCase checked = {suspect->failure.subject};
    Execution execution;
    if (process_interrupted())
        return true;
    sandbox->fresh = true;
    if (!reference_expect(arena, &checked.subject, &checked.expectation, diagnostic) ||
        !judge_with_texts(sandbox, arena, &checked, &execution, diagnostic))
        return process_interrupted();
    Confirmation again = suspect->confirmation;
    if (outcome->flaky || strcmp(signature_symptom(arena, &execution.outcome),
                                 signature_symptom(arena, outcome)) != 0) {
        again = (Confirmation){CONFIRMATIONS_IF_FLAKY};
        if (!judge_confirm(sandbox, arena, &checked, outcome, &again, diagnostic))
            return process_interrupted();
    }
    if (!judge_layers(sandbox, arena, &checked, outcome, diagnostic))
        return process_interrupted();
    if (again.repeats == 0 || !verdict_is_divergence(outcome->verdict)) {
        suspect->failure = *original;
        return true;
    }
    suspect->confirmation = again;
    suspect->texts = execution.texts;
    return judge_culprit(sandbox, arena, &checked, outcome, &suspect->texts, diagnostic) ||
           process_interrupted();
}

static bool reduce_soundly(const Triage *triage, Suspect *suspect, Diagnostic *diagnostic) {
    Failure original = suspect->failure;
    // What an earlier case has left behind may be what makes a failure flaky, or a reduction slip.
    for (int distrust = original.outcome.flaky || original.needs_fresh; distrust < 2; distrust++) {
        suspect->failure.needs_fresh = distrust;
        reduce(triage, suspect);
        if (!write_up(triage, suspect, &original, diagnostic))
            return false;
        if (suspect->failure.subject.runs != original.subject.runs)
            break;
    }
    return true;
}

// The reduced case shows which features are to blame, should the bug turn out to be common.
static void warn_steering(const Triage *triage, const Failure *failure) {
    if (!triage->campaign->plan->steers || !failure->finished)
        return;
    Features features = steering_features(triage->arena, &failure->subject);
    steering_note_wasted(&triage->campaign->feature_stats[triage->target], &features);
}

// On a slow backend, the search costs a fraction of a reduction even in a whole case.
static bool ask_for_known_culprit(const Triage *triage, const CheckedCase *checked,
                                  const Suspect *suspect, bool *is_known, Diagnostic *diagnostic) {
    Sandbox *sandbox = suspect->sandbox;
    Outcome outcome = suspect->failure.outcome;
    if (!sandbox->target->backend->slow || !sandbox->names_culprits)
        return true;
    if (!judge_culprit(sandbox, triage->arena, checked, &outcome, NULL, diagnostic))
        return false;
    *is_known = outcome.culprit && dedup_knows_culprit(triage, suspect, outcome.culprit);
    return true;
}

// This and `confirm` leave an outcome that is no divergence where the backend is not to blame.
static bool see_alone(const Triage *triage, const CheckedCase *checked, Outcome *outcome,
                      Diagnostic *diagnostic) {
    Execution alone;
    if (!judge_backend(&triage->pair->sandbox, triage->arena, checked, &alone, diagnostic))
        return false;
    *outcome = alone.outcome;
    return true;
}

static bool count_repeats(const Triage *triage, const CheckedCase *checked, Suspect *suspect,
                          Diagnostic *diagnostic) {
    bool slow = suspect->sandbox->target->backend->slow;
    suspect->confirmation =
        (Confirmation){slow ? SLOW_CONFIRMATIONS : CONFIRMATIONS, CONFIRMATIONS_IF_FLAKY};
    return judge_confirm(suspect->sandbox, triage->arena, checked, &suspect->failure.outcome,
                         &suspect->confirmation, diagnostic);
}

// A bug that reads stale memory shows differently in a used process. Only what a fresh one shows
// can be reduced and grouped.
static bool follow_fresh_failure(const Triage *triage, const CheckedCase *checked, Suspect *suspect,
                                 Diagnostic *diagnostic) {
    Execution fresh;
    suspect->sandbox->fresh = true;
    if (!judge_backend(suspect->sandbox, triage->arena, checked, &fresh, diagnostic))
        return false;
    if (!verdict_is_divergence(fresh.outcome.verdict))
        return true;
    suspect->failure.outcome = fresh.outcome;
    suspect->failure.needs_fresh = true;
    return count_repeats(triage, checked, suspect, diagnostic);
}

static bool confirm(const Triage *triage, const CheckedCase *checked, Suspect *suspect,
                    Diagnostic *diagnostic) {
    Outcome *outcome = &suspect->failure.outcome;
    Confirmation *confirmation = &suspect->confirmation;
    check_generator(triage->arena, checked, outcome);
    if (outcome->verdict == VERDICT_INTERNAL)
        return true;
    if (!count_repeats(triage, checked, suspect, diagnostic))
        return false;
    if (confirmation->repeats == 0 && confirmation->passes == 0 &&
        !follow_fresh_failure(triage, checked, suspect, diagnostic))
        return false;
    // A time limit that is missed once and never again speaks of the machine's load.
    if (outcome->verdict == VERDICT_TIMEOUT && confirmation->passes == confirmation->attempts) {
        *outcome = (Outcome){VERDICT_PASS};
        return true;
    }
    return judge_layers(suspect->sandbox, triage->arena, checked, outcome, diagnostic);
}

bool triage_failure(const Triage *triage, const CheckedCase *checked, Outcome *outcome,
                    bool *is_first, Diagnostic *diagnostic) {
    Suspect suspect = {.failure = {checked->subject, *outcome}};
    if (!assign_blame(triage, checked, &suspect, diagnostic))
        return false;
    if (dedup_presumes_repeat(triage, checked, &suspect))
        return true;
    if (triage->packed) {
        const char *in_pack = signature_symptom(triage->arena, outcome);
        if (!see_alone(triage, checked, outcome, diagnostic))
            return false;
        suspect.failure.outcome = *outcome;
        bool changed = strcmp(in_pack, signature_symptom(triage->arena, outcome)) != 0;
        if (!verdict_is_divergence(outcome->verdict) ||
            (changed && dedup_presumes_repeat(triage, checked, &suspect)))
            return true;
    }
    bool is_repeat = false;
    if (!ask_for_known_culprit(triage, checked, &suspect, &is_repeat, diagnostic))
        return false;
    if (is_repeat)
        return true;
    if (!confirm(triage, checked, &suspect, diagnostic))
        return false;
    if (!verdict_is_divergence(suspect.failure.outcome.verdict)) {
        *outcome = suspect.failure.outcome;
        return true;
    }
    if (triage->campaign->plan->stop_at_first)
        triage->campaign->shared->stopping = true;
    if (suspect.confirmation.repeats > 0 && !reduce_soundly(triage, &suspect, diagnostic))
        return false;
    warn_steering(triage, &suspect.failure);
    return dedup_add(triage, &suspect, is_first, diagnostic);
}
