#include "harness/triage/dedup.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// A check costs a slow backend minutes, so its patterns start with the trust of this many.
enum { SLOW_HEAD_START = 2 };

// One wrong value or size may show further on in any way at all. A slow backend has no time to
// look.
bool suspect_may_have_deeper_cause(const Suspect *suspect) {
    const Outcome *outcome = &suspect->failure.outcome;
    bool raised = outcome->verdict == VERDICT_ERROR && outcome->phase &&
                  strcmp(outcome->phase, PHASE_RUN) == 0;
    return !suspect->sandbox->target->backend->slow &&
           (raised || signature_is_miscompilation(outcome));
}

static uint64_t hash_of(const char *text) {
    return text_hash(text, strlen(text));
}

// With the symptom, or a known wrong value early in a case would excuse any crash after it.
static uint64_t culprit_symptom(Arena *arena, const Suspect *suspect, const char *culprit) {
    return hash_of(arena_printf(arena, "%" PRIx64 " in %s", suspect->pattern.symptom, culprit));
}

static Finding describe(Arena *arena, Suspect *suspect) {
    const Failure *failure = &suspect->failure;
    const Target *target = suspect->sandbox->target;
    // Where the reducer may change the symptom, the symptom does not decide the finding.
    bool needs_traits =
        signature_needs_traits(&failure->outcome) || suspect_may_have_deeper_cause(suspect);
    suspect->pattern.certain = !needs_traits && !failure->outcome.culprit;
    suspect->pattern.checks = target->backend->slow ? SLOW_HEAD_START : 0;
    Traits traits = {0};
    if (failure->finished)
        traits = traits_essential(arena, &failure->subject);
    if (needs_traits)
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
    CheckedCase stored;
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
    // One culprit may have several symptoms.
    const Outcome *wanted = finding->outcome.culprit ? &record.outcome : &finding->outcome;
    bool stands =
        !judge_backend(suspect->sandbox, arena, &stored, &execution, &unused) ||
        strcmp(signature_symptom(arena, &execution.outcome), signature_symptom(arena, wanted)) == 0;
    return stands ? FILE_STANDS : FILE_STALE;
}

// With the lock held.
static bool add_hit(const Triage *triage, const Suspect *suspect, const Finding *finding,
                    FileState file, Diagnostic *diagnostic) {
    SharedState *shared = triage->campaign->shared;
    if (shared->hit_count == MOST_FINDINGS)
        return diagnose(diagnostic, "stopped at %d findings", MOST_FINDINGS);
    if (file != FILE_STANDS && !folder_save_finding(triage->arena, triage->campaign->folder,
                                                    &suspect->failure.subject, finding, diagnostic))
        return false;
    Hit *hit = &shared->hits[shared->hit_count];
    *hit = (Hit){.is_new = file == FILE_MISSING};
    snprintf(hit->id, sizeof hit->id, "%s", finding->signature.id);
    shared->hit_count++;
    return true;
}

// With the lock held.
static bool count_finding(const Triage *triage, Suspect *suspect, const Finding *finding,
                          FileState file, Diagnostic *diagnostic) {
    SharedState *shared = triage->campaign->shared;
    if (suspect->checked && !finding->reduced && suspect->confirmation.repeats > 0) {
        shared->hits[suspect->checked->hit].count++; // the check was cut short
        return true;
    }
    bool first = shared_state_find_sighting(shared, finding->signature.id) < 0;
    if (first && !add_hit(triage, suspect, finding, file, diagnostic))
        return false;
    suspect->pattern.hit = shared_state_find_sighting(shared, finding->signature.id);
    shared->hits[suspect->pattern.hit].count++;
    if (suspect->checked)
        suspect->checked->checks = first ? 0 : suspect->checked->checks + 1;
    if (finding->reduced || suspect->pattern.certain)
        patterns_learn(&shared->patterns, &suspect->pattern);
    const char *culprit = finding->outcome.culprit;
    if (culprit)
        patterns_learn(&shared->patterns,
                       &(Pattern){triage->target, culprit_symptom(triage->arena, suspect, culprit),
                                  .hit = suspect->pattern.hit, .certain = true});
    return true;
}

bool dedup_add(const Triage *triage, Suspect *suspect, bool *is_first, Diagnostic *diagnostic) {
    SharedState *shared = triage->campaign->shared;
    Finding finding = describe(triage->arena, suspect);
    shared_state_lock(shared);
    bool seen = shared_state_find_sighting(shared, finding.signature.id) >= 0;
    shared_state_unlock(shared);
    *is_first = !seen;
    // This runs the backend, so not under the lock.
    FileState file = seen ? FILE_STANDS : examine_file(triage, suspect, &finding);
    shared_state_lock(shared);
    bool counted = count_finding(triage, suspect, &finding, file, diagnostic);
    shared_state_unlock(shared);
    return counted;
}

bool dedup_presumes_repeat(const Triage *triage, const CheckedCase *checked, Suspect *suspect) {
    const char *symptom = arena_printf(triage->arena, "%s%s", suspect->control ? "planted " : "",
                                       signature_symptom(triage->arena, &suspect->failure.outcome));
    Traits present = traits_present(triage->arena, &checked->subject);
    Pattern *pattern = &suspect->pattern;
    *pattern = (Pattern){triage->target, hash_of(symptom)};
    SharedState *shared = triage->campaign->shared;
    shared_state_lock(shared);
    bool presumed = patterns_presume(&shared->patterns, pattern->target, pattern->symptom, &present,
                                     &suspect->checked);
    if (presumed)
        shared->hits[suspect->checked->hit].count++;
    shared_state_unlock(shared);
    return presumed;
}

bool dedup_knows_culprit(const Triage *triage, const Suspect *suspect, const char *culprit) {
    SharedState *shared = triage->campaign->shared;
    Pattern *known;
    shared_state_lock(shared);
    bool is_known =
        patterns_presume(&shared->patterns, triage->target,
                         culprit_symptom(triage->arena, suspect, culprit), &(Traits){0}, &known);
    if (is_known)
        shared->hits[known->hit].count++;
    if (is_known && suspect->checked)
        suspect->checked->checks++;
    shared_state_unlock(shared);
    return is_known;
}
