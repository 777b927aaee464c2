#include "harness/retrial.h"

#include <string.h>

#include "harness/identify.h"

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

static Showing interpret(Arena *arena, const Finding *finding, const Target *target,
                         const Retrial *retrial) {
    Verdict verdict = retrial->outcome.verdict;
    if (verdict == VERDICT_PASS || verdict == VERDICT_UNSUPPORTED)
        // A case that never failed a second time says nothing by passing.
        return finding->outcome.flaky && finding->repeats == 0 ? SHOWS_UNCLEAR : SHOWS_NOTHING;
    if (!verdict_is_divergence(verdict))
        return SHOWS_UNCLEAR;
    if (finding_answers_to(finding, retrial->signature.id))
        return SHOWS_SAME_BUG;
    // Without its fault, the case of a planted finding has met a real bug.
    if (!same_text(finding->planted, target->config.fault))
        return target->config.fault || retrial->outcome.flaky ? SHOWS_UNCLEAR : SHOWS_BUG_IN_FRONT;
    if (is_same_bug(arena, finding, &retrial->outcome))
        return SHOWS_SAME_BUG;
    if (retrial->outcome.flaky || finding->outcome.flaky)
        return SHOWS_SOME_BUG;
    return verdict_is_wrong_result(verdict) ? SHOWS_BUG_BEHIND : SHOWS_BUG_IN_FRONT;
}

bool retrial_run(Arena *arena, Bench *bench, const Entry *entry, Retrial *retrial,
                 Diagnostic *diagnostic) {
    const Finding *finding = &entry->finding;
    const Target *target = bench->sandbox.target;
    Trial trial = {entry->subject};
    Diagnostic invalid;
    *retrial = (Retrial){SHOWS_UNCLEAR, {VERDICT_PASS}};
    if (!reference_expect(arena, &trial.subject, &trial.expectation, &invalid)) {
        retrial->outcome =
            (Outcome){VERDICT_INCONCLUSIVE, .message = arena_printf(arena, "%s", invalid.message)};
        return true;
    }
    int tries = !finding->outcome.flaky ? 1
                : target->backend->slow ? SLOW_PASSES_IF_FLAKY
                                        : PASSES_IF_FLAKY;
    for (; tries > 0 && retrial->outcome.verdict == VERDICT_PASS; tries--) {
        bench->sandbox.fresh = true;
        if (!triage_identify(arena, bench, &trial, &retrial->outcome, &retrial->signature,
                             diagnostic))
            return false;
    }
    // All that a case has is no measure of its bug, unless it was reduced.
    if (!finding->reduced && verdict_is_divergence(retrial->outcome.verdict))
        retrial->signature = signature_make(arena, target->label, target->config.fault != NULL,
                                            &retrial->outcome, NULL);
    retrial->showing = interpret(arena, finding, target, retrial);
    return true;
}

bool entry_is_of_old(const Entry *entry) {
    return finding_signature_version(&entry->finding) != SIGNATURE_VERSION;
}

// One unsteady failure is no reason for another id.
Entry *retrial_rename(Arena *arena, Catalog *catalog, Entry *entry, const Retrial *retrial) {
    if (strcmp(entry->finding.signature.text, retrial->signature.text) == 0 ||
        (retrial->outcome.flaky && !entry_is_of_old(entry)))
        return entry;
    Outcome outcome = retrial->outcome;
    outcome.flaky = entry->finding.outcome.flaky;
    entry->finding.contrast = NULL;
    return catalog_rename(arena, catalog, entry, &outcome, &retrial->signature);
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

bool retrial_for_id(Arena *arena, Catalog *catalog, const char *id, Diagnostic *diagnostic) {
    Entry *entry = catalog_find(catalog, id);
    const char *backend = entry->finding.backend;
    Targets targets;
    if (!targets_parse(arena, &(Lines){1, &backend}, entry->finding.planted, 0, &targets,
                       diagnostic) ||
        !check_is_harmless(&targets.items[0], diagnostic) ||
        !target_available(&targets.items[0], diagnostic))
        return false;
    Bench bench = bench_make(arena, &targets.items[0]);
    Retrial retrial;
    bool ran = retrial_run(arena, &bench, entry, &retrial, diagnostic);
    bench_stop(&bench);
    if (ran && retrial.showing == SHOWS_SAME_BUG)
        retrial_rename(arena, catalog, entry, &retrial);
    return ran;
}
