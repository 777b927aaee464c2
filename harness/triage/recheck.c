#include "harness/triage/recheck.h"

#include <string.h>

#include "harness/triage/identify.h"

// How often the case of a flaky finding must pass, for the finding to count as fixed.
enum { PASSES_IF_FLAKY = 20, SLOW_PASSES_IF_FLAKY = 5 };

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

// A compiler that is broken for one night gives every case the same error or crash. Findings that
// took that for their own would be one for good.
static bool is_same_bug(Arena *arena, const Finding *finding, const Outcome *now) {
    const Outcome *then = &finding->outcome;
    bool miscompiles = signature_is_miscompilation(then) && signature_is_miscompilation(now);
    if (finding_signature_version(finding) != SIGNATURE_VERSION)
        return miscompiles || then->verdict == now->verdict;
    return (miscompiles && (signature_needs_traits(now) || now->culprit)) ||
           strcmp(signature_symptom(arena, then), signature_symptom(arena, now)) == 0;
}

static RecheckResult interpret(Arena *arena, const Finding *finding, const Target *target,
                               const Recheck *recheck) {
    Verdict verdict = recheck->outcome.verdict;
    if (verdict == VERDICT_PASS || verdict == VERDICT_UNSUPPORTED)
        // A case that never failed a second time says nothing by passing.
        return finding->outcome.flaky && finding->repeats == 0 ? SHOWS_UNCLEAR : SHOWS_NOTHING;
    if (!verdict_is_divergence(verdict))
        return SHOWS_UNCLEAR;
    if (finding_answers_to(finding, recheck->signature.id))
        return SHOWS_SAME_BUG;
    // Without its fault, the case of a planted finding has met a real bug.
    if (!same_text(finding->planted, target->config.fault))
        return target->config.fault || recheck->outcome.flaky ? SHOWS_UNCLEAR : SHOWS_BUG_IN_FRONT;
    if (is_same_bug(arena, finding, &recheck->outcome))
        return SHOWS_SAME_BUG;
    if (recheck->outcome.flaky || finding->outcome.flaky)
        return SHOWS_SOME_BUG;
    return verdict_is_wrong_result(verdict) ? SHOWS_BUG_BEHIND : SHOWS_BUG_IN_FRONT;
}

bool recheck_run(Arena *arena, SandboxPair *pair, const Entry *entry, Recheck *recheck,
                 Diagnostic *diagnostic) {
    const Finding *finding = &entry->finding;
    const Target *target = pair->sandbox.target;
    CheckedCase checked = {entry->subject};
    Diagnostic invalid;
    *recheck = (Recheck){SHOWS_UNCLEAR, {VERDICT_PASS}};
    if (!reference_expect(arena, &checked.subject, &checked.expectation, &invalid)) {
        recheck->outcome =
            (Outcome){VERDICT_INCONCLUSIVE, .message = arena_printf(arena, "%s", invalid.message)};
        return true;
    }
    int tries = !finding->outcome.flaky ? 1
                : target->backend->slow ? SLOW_PASSES_IF_FLAKY
                                        : PASSES_IF_FLAKY;
    for (; tries > 0 && recheck->outcome.verdict == VERDICT_PASS; tries--) {
        pair->sandbox.fresh = true;
        if (!triage_identify(arena, pair, &checked, &recheck->outcome, &recheck->signature,
                             diagnostic))
            return false;
    }
    // All that a case has is no measure of its bug, unless it was reduced.
    if (!finding->reduced && verdict_is_divergence(recheck->outcome.verdict))
        recheck->signature = signature_make(arena, target->label, target->config.fault != NULL,
                                            &recheck->outcome, NULL);
    recheck->result = interpret(arena, finding, target, recheck);
    return true;
}

bool entry_is_of_old(const Entry *entry) {
    return finding_signature_version(&entry->finding) != SIGNATURE_VERSION;
}

// One unsteady failure is no reason for another id.
Entry *recheck_rename(Arena *arena, Catalog *catalog, Entry *entry, const Recheck *recheck) {
    if (strcmp(entry->finding.signature.text, recheck->signature.text) == 0 ||
        (recheck->outcome.flaky && !entry_is_of_old(entry)))
        return entry;
    Outcome outcome = recheck->outcome;
    outcome.flaky = entry->finding.outcome.flaky;
    entry->finding.contrast = NULL;
    return catalog_rename(arena, catalog, entry, &outcome, &recheck->signature);
}

// A finding's file is data. It may choose among our backends and their plain settings, but not
// name an interpreter, a compiler or a library.
static bool check_is_harmless(const Target *target, Diagnostic *diagnostic) {
    static const char *const PLAIN[] = {"backend", "device",   "disable",
                                        "level",   "pipeline", "provider"};
    bool harmless = !target->backend->suffix;
    for (int i = 0; harmless && i < target->config.option_count; i++) {
        harmless = false;
        for (int at = 0; at < COUNT_OF(PLAIN); at++)
            harmless |= strcmp(target->config.options[i].key, PLAIN[at]) == 0;
    }
    return harmless ||
           diagnose(diagnostic, "%s runs only where you name it with -b", target->label);
}

bool recheck_for_id(Arena *arena, Catalog *catalog, const char *id, Diagnostic *diagnostic) {
    Entry *entry = catalog_find(catalog, id);
    const char *backend = entry->finding.backend;
    Targets targets;
    if (!targets_parse(arena, &(Lines){1, &backend}, entry->finding.planted, 0, &targets,
                       diagnostic) ||
        !check_is_harmless(&targets.items[0], diagnostic) ||
        !target_available(&targets.items[0], diagnostic))
        return false;
    SandboxPair pair = sandbox_pair_make(arena, &targets.items[0]);
    Recheck recheck;
    bool ran = recheck_run(arena, &pair, entry, &recheck, diagnostic);
    sandbox_pair_stop(&pair);
    if (ran && recheck.result == SHOWS_SAME_BUG)
        recheck_rename(arena, catalog, entry, &recheck);
    return ran;
}
