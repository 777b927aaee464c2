#include "harness/triage/recheck.h"

#include <string.h>

#include "harness/triage/confirm.h"
#include "harness/triage/localize.h"
#include "reports/identity.h"

// How often the case of a flaky finding must pass, for the finding to count as fixed.
enum { PASSES_IF_FLAKY = 20, SLOW_PASSES_IF_FLAKY = 5 };

static RecheckResult interpret(Arena *arena, const Finding *finding, const Target *target,
                               const Recheck *recheck) {
    Verdict verdict = recheck->outcome.verdict;
    if (verdict == VERDICT_PASS)
        // A case that never failed a second time says nothing by passing.
        return finding->outcome.flaky && finding->repeats == 0 ? SHOWS_UNCLEAR : SHOWS_NOTHING;
    if (!verdict_is_divergence(verdict) || recheck->outcome.reference_disagrees)
        return SHOWS_NO_RESULT;
    if (identity_has_key(finding, recheck->signature.id))
        return SHOWS_SAME_BUG;
    // Without its fault, the case of a planted finding has met a real bug.
    if (finding->planted && !target->config.fault)
        return recheck->outcome.flaky ? SHOWS_NO_RESULT : SHOWS_BUG_IN_FRONT;
    if (finding->planted && strcmp(finding->planted, target->config.fault) != 0)
        return SHOWS_NO_RESULT;
    if (identity_carries_over(arena, finding, &recheck->outcome))
        return SHOWS_SAME_BUG;
    if (recheck->outcome.flaky || finding->outcome.flaky)
        return SHOWS_SOME_BUG;
    return verdict_is_wrong_result(verdict) ? SHOWS_BUG_BEHIND : SHOWS_BUG_IN_FRONT;
}

static Signature signature_today(Arena *arena, const Target *target, const Entry *entry,
                                 const Outcome *outcome) {
    Finding today = {.backend = target->label,
                     .planted = target->config.fault,
                     *outcome,
                     entry->finding.reduced};
    return finding_signature(arena, &today, &entry->subject);
}

bool recheck_run(Arena *arena, Sandbox *sandbox, const Entry *entry, Recheck *recheck,
                 Diagnostic *diagnostic) {
    const Finding *finding = &entry->finding;
    const Target *target = sandbox->target;
    CheckedCase checked = {entry->subject};
    Outcome *outcome = &recheck->outcome;
    Diagnostic invalid;
    *recheck = (Recheck){SHOWS_NO_RESULT, {VERDICT_PASS}};
    if (!reference_expect_deeply(arena, &checked.subject, &checked.expectation, &invalid)) {
        *outcome =
            (Outcome){VERDICT_INCONCLUSIVE, .message = arena_printf(arena, "%s", invalid.message)};
        return true;
    }
    int tries = !finding->outcome.flaky ? 1
                : target->backend->slow ? SLOW_PASSES_IF_FLAKY
                                        : PASSES_IF_FLAKY;
    for (; tries > 0 && outcome->verdict == VERDICT_PASS; tries--) {
        sandbox->fresh = true;
        if (!confirm_stored_case(sandbox, arena, &checked, outcome, diagnostic))
            return false;
    }
    if (verdict_is_divergence(outcome->verdict) && !outcome->reference_disagrees) {
        if (!localize_culprit(sandbox, arena, &checked, outcome, NULL, diagnostic))
            return false;
        recheck->signature = signature_today(arena, target, entry, outcome);
    }
    recheck->result = interpret(arena, finding, target, recheck);
    return true;
}

// One unsteady failure is no reason for another id.
Entry *recheck_update(Arena *arena, Catalog *catalog, Entry *entry, const Recheck *recheck) {
    Finding *finding = &entry->finding;
    Outcome outcome = recheck->outcome;
    bool is_renamed = !identity_has_key(finding, recheck->signature.id);
    bool is_wrong_anew = outcome.digest && strcmp(outcome.digest, DIGEST_ANY) != 0 &&
                         strcmp(outcome.message, finding->outcome.message) != 0;
    if (outcome.flaky || (!is_renamed && !is_wrong_anew))
        return entry;
    outcome.flaky = finding->outcome.flaky;
    outcome.digest = NULL;
    finding->contrast = NULL;
    finding->outcome = outcome;
    entry->unsaved = true;
    return is_renamed ? catalog_rename(arena, catalog, entry, &outcome, &recheck->signature)
                      : entry;
}
