// Read from triage_failure, at the end, upwards. docs/triage.md gives the reasons.
#include "harness/triage.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "harness/process.h"

// A rerun costs a slow backend seconds, so it gets more than one only to measure a rate.
enum { CONFIRMATIONS = 3, SLOW_CONFIRMATIONS = 1, CONFIRMATIONS_IF_FLAKY = 5 };
static const double LONGEST_REDUCTION_SECONDS = 600;
// For a reduction, after the campaign's time is up.
static const double OVERTIME_SECONDS = 30, SLOW_OVERTIME_SECONDS = 120;

// A failure on its way to being a finding.
typedef struct {
    Sandbox *sandbox, *control; // where it fails; and NULL, or where it must pass
    Failure failure;
    Confirmation confirmation;
    Lines texts;
    Pattern pattern;  // what its repeats will look like
    Pattern *checked; // that presumed it to be a repeat, or NULL
} Suspect;

// The generator and the reference each worked out what the case gives. Only if they agree can a
// backend be blamed.
static void check_generator(Arena *arena, const Trial *trial, Outcome *outcome) {
    Trial again = {trial->subject};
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
static bool assign_blame(const Triage *triage, const Trial *trial, Suspect *suspect,
                         Diagnostic *diagnostic) {
    Bench *bench = triage->bench;
    suspect->sandbox = &bench->sandbox;
    if (!bench->control.target)
        return true;
    Execution control;
    if (!judge_backend(&bench->control, triage->arena, trial, &control, diagnostic))
        return false;
    if (verdict_is_divergence(control.outcome.verdict)) {
        suspect->sandbox = &bench->control;
        suspect->failure.outcome = control.outcome;
    } else {
        suspect->control = &bench->control;
    }
    return true;
}

// One wrong value or size may show further on in any way at all. A slow backend has no time to
// look.
static bool may_turn_into_its_cause(const Target *target, const Outcome *outcome) {
    bool raised = outcome->verdict == VERDICT_ERROR && outcome->phase &&
                  strcmp(outcome->phase, PHASE_RUN) == 0;
    return !target->backend->slow && (raised || signature_is_miscompilation(outcome));
}

static void reduce(const Triage *triage, Suspect *suspect) {
    Arena *arena = triage->arena;
    Failure *failure = &suspect->failure;
    bool slow = suspect->sandbox->target->backend->slow;
    double deadline =
        fmin(process_clock() + LONGEST_REDUCTION_SECONDS,
             triage->campaign->deadline + (slow ? SLOW_OVERTIME_SECONDS : OVERTIME_SECONDS));
    triage->desk->reducing = true;
    shrink_failure(arena, suspect->sandbox, suspect->control,
                   signature_symptom(arena, &failure->outcome), deadline, failure);
    // Only now, when nothing is left that the failure does not need, may it turn into its cause.
    if (failure->finished && may_turn_into_its_cause(suspect->sandbox->target, &failure->outcome))
        shrink_failure(arena, suspect->sandbox, suspect->control, NULL, deadline, failure);
    triage->desk->reducing = false;
}

// A reduction may slip: to a case that fails only after others in the same process, or to one that
// PyTorch itself gets wrong. The original then has to serve.
static bool write_up(const Triage *triage, Suspect *suspect, const Failure *original,
                     Diagnostic *diagnostic) {
    Arena *arena = triage->arena;
    Sandbox *sandbox = suspect->sandbox;
    Outcome *outcome = &suspect->failure.outcome;
    Trial trial = {suspect->failure.subject};
    Execution execution;
    if (process_interrupted())
        return true;
    sandbox->fresh = true;
    if (!reference_expect(arena, &trial.subject, &trial.expectation, diagnostic) ||
        !judge_with_texts(sandbox, arena, &trial, &execution, diagnostic))
        return process_interrupted();
    Confirmation again = suspect->confirmation;
    if (outcome->flaky || strcmp(signature_symptom(arena, &execution.outcome),
                                 signature_symptom(arena, outcome)) != 0) {
        again = (Confirmation){CONFIRMATIONS_IF_FLAKY};
        if (!judge_confirm(sandbox, arena, &trial, outcome, &again, diagnostic))
            return process_interrupted();
    }
    if (!judge_layers(sandbox, arena, &trial, outcome, diagnostic))
        return process_interrupted();
    if (again.repeats == 0 || !verdict_is_divergence(outcome->verdict)) {
        suspect->failure = *original;
        return true;
    }
    suspect->confirmation = again;
    suspect->texts = execution.texts;
    return judge_culprit(sandbox, arena, &trial, outcome, &suspect->texts, diagnostic) ||
           process_interrupted();
}

static bool reduce_soundly(const Triage *triage, Suspect *suspect, Diagnostic *diagnostic) {
    Failure original = suspect->failure;
    // What an earlier case has left behind may be what makes a failure flaky, or a reduction slip.
    for (int distrust = original.outcome.flaky; distrust < 2; distrust++) {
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
    steering_note_wasted(&triage->campaign->ledgers[triage->target], &features);
}

static Finding describe(Arena *arena, Suspect *suspect) {
    const Failure *failure = &suspect->failure;
    const Target *target = suspect->sandbox->target;
    // Where the reducer may change the symptom, the symptom does not decide the finding.
    suspect->pattern.certain = !signature_needs_traits(&failure->outcome) &&
                               !failure->outcome.culprit &&
                               !may_turn_into_its_cause(target, &failure->outcome);
    Traits traits = {0};
    if (failure->finished)
        traits = traits_essential(arena, &failure->subject);
    if (!suspect->pattern.certain)
        suspect->pattern.traits = traits;
    return (Finding){
        .signature = signature_make(arena, target->label, target->config.fault != NULL,
                                    &failure->outcome, failure->finished ? &traits : NULL),
        .backend = target->label,
        .version = suspect->sandbox->version,
        .planted = target->config.fault,
        .outcome = failure->outcome,
        .reduced = failure->finished,
        .repeats = suspect->confirmation.repeats,
        .attempts = suspect->confirmation.attempts,
        .texts = suspect->texts,
    };
}

typedef enum {
    FILE_MISSING,
    FILE_STANDS, // its case still shows the finding
    FILE_STALE,
} FileState;

static FileState examine_file(const Triage *triage, const Suspect *suspect,
                              const Finding *finding) {
    Arena *arena = triage->arena;
    Trial stored;
    Finding record;
    Execution execution;
    Diagnostic unused;
    if (!folder_load_finding(arena, triage->campaign->folder, finding->signature.id,
                             &stored.subject, &record, &unused))
        return FILE_MISSING;
    if (!finding->reduced || finding->outcome.flaky)
        return FILE_STANDS; // the new case is no better
    if (!record.reduced || !reference_expect(arena, &stored.subject, &stored.expectation, &unused))
        return FILE_STALE;
    bool stands = !judge_backend(suspect->sandbox, arena, &stored, &execution, &unused) ||
                  strcmp(signature_symptom(arena, &execution.outcome),
                         signature_symptom(arena, &finding->outcome)) == 0;
    return stands ? FILE_STANDS : FILE_STALE;
}

// With the lock held.
static bool add_sighting(const Triage *triage, const Suspect *suspect, const Finding *finding,
                         FileState file, Diagnostic *diagnostic) {
    Board *board = triage->campaign->board;
    if (board->sighting_count == MOST_FINDINGS)
        return diagnose(diagnostic, "stopped at %d findings", MOST_FINDINGS);
    if (file != FILE_STANDS && !folder_save_finding(triage->arena, triage->campaign->folder,
                                                    &suspect->failure.subject, finding, diagnostic))
        return false;
    Sighting *sighting = &board->sightings[board->sighting_count];
    *sighting = (Sighting){.is_new = file == FILE_MISSING};
    snprintf(sighting->id, sizeof sighting->id, "%s", finding->signature.id);
    board->sighting_count++;
    return true;
}

// With the lock held.
static bool count_finding(const Triage *triage, Suspect *suspect, const Finding *finding,
                          FileState file, Diagnostic *diagnostic) {
    Board *board = triage->campaign->board;
    if (suspect->checked && !finding->reduced && suspect->confirmation.repeats > 0) {
        board->sightings[suspect->checked->sighting].count++; // the check was cut short
        return true;
    }
    bool first = board_find_sighting(board, finding->signature.id) < 0;
    if (first && !add_sighting(triage, suspect, finding, file, diagnostic))
        return false;
    suspect->pattern.sighting = board_find_sighting(board, finding->signature.id);
    board->sightings[suspect->pattern.sighting].count++;
    if (suspect->checked)
        suspect->checked->checks = first ? 0 : suspect->checked->checks + 1;
    if (finding->reduced || suspect->pattern.certain)
        patterns_learn(&board->patterns, &suspect->pattern);
    return true;
}

static bool file_finding(const Triage *triage, Suspect *suspect, bool *is_first,
                         Diagnostic *diagnostic) {
    Board *board = triage->campaign->board;
    Finding finding = describe(triage->arena, suspect);
    board_lock(board);
    bool seen = board_find_sighting(board, finding.signature.id) >= 0;
    board_unlock(board);
    *is_first = !seen;
    // This runs the backend, so not under the lock.
    FileState file = seen ? FILE_STANDS : examine_file(triage, suspect, &finding);
    board_lock(board);
    bool counted = count_finding(triage, suspect, &finding, file, diagnostic);
    board_unlock(board);
    return counted;
}

static bool is_presumed_repeat(const Triage *triage, const Trial *trial, Suspect *suspect) {
    const char *symptom = arena_printf(triage->arena, "%s%s", suspect->control ? "planted " : "",
                                       signature_symptom(triage->arena, &suspect->failure.outcome));
    Traits present = traits_present(triage->arena, &trial->subject);
    Pattern *pattern = &suspect->pattern;
    *pattern = (Pattern){triage->target, text_hash(symptom, strlen(symptom))};
    Board *board = triage->campaign->board;
    board_lock(board);
    bool presumed = patterns_presume(&board->patterns, pattern->target, pattern->symptom, &present,
                                     &suspect->checked);
    if (presumed)
        board->sightings[suspect->checked->sighting].count++;
    board_unlock(board);
    return presumed;
}

// These two leave an outcome that is no divergence where the backend is not to blame after all.

static bool see_alone(const Triage *triage, const Trial *trial, Outcome *outcome,
                      Diagnostic *diagnostic) {
    Execution alone;
    if (!judge_backend(&triage->bench->sandbox, triage->arena, trial, &alone, diagnostic))
        return false;
    *outcome = alone.outcome;
    return true;
}

static bool confirm(const Triage *triage, const Trial *trial, Suspect *suspect,
                    Diagnostic *diagnostic) {
    Outcome *outcome = &suspect->failure.outcome;
    Confirmation *confirmation = &suspect->confirmation;
    check_generator(triage->arena, trial, outcome);
    if (outcome->verdict == VERDICT_INTERNAL)
        return true;
    bool slow = suspect->sandbox->target->backend->slow;
    *confirmation =
        (Confirmation){slow ? SLOW_CONFIRMATIONS : CONFIRMATIONS, CONFIRMATIONS_IF_FLAKY};
    if (!judge_confirm(suspect->sandbox, triage->arena, trial, outcome, confirmation, diagnostic))
        return false;
    // A time limit that is missed once and never again speaks of the machine's load.
    if (outcome->verdict == VERDICT_TIMEOUT && confirmation->passes == confirmation->attempts) {
        *outcome = (Outcome){VERDICT_PASS};
        return true;
    }
    return judge_layers(suspect->sandbox, triage->arena, trial, outcome, diagnostic);
}

bool triage_failure(const Triage *triage, const Trial *trial, Outcome *outcome, bool *is_first,
                    Diagnostic *diagnostic) {
    Suspect suspect = {.failure = {trial->subject, *outcome}};
    if (!assign_blame(triage, trial, &suspect, diagnostic))
        return false;
    if (is_presumed_repeat(triage, trial, &suspect))
        return true;
    if (triage->packed) {
        const char *in_pack = signature_symptom(triage->arena, outcome);
        if (!see_alone(triage, trial, outcome, diagnostic))
            return false;
        suspect.failure.outcome = *outcome;
        bool changed = strcmp(in_pack, signature_symptom(triage->arena, outcome)) != 0;
        if (!verdict_is_divergence(outcome->verdict) ||
            (changed && is_presumed_repeat(triage, trial, &suspect)))
            return true;
    }
    if (!confirm(triage, trial, &suspect, diagnostic))
        return false;
    if (!verdict_is_divergence(suspect.failure.outcome.verdict)) {
        *outcome = suspect.failure.outcome;
        return true;
    }
    if (triage->campaign->plan->stop_at_first)
        triage->campaign->board->stopping = true;
    if (suspect.confirmation.repeats > 0 && !reduce_soundly(triage, &suspect, diagnostic))
        return false;
    warn_steering(triage, &suspect.failure);
    return file_finding(triage, &suspect, is_first, diagnostic);
}
