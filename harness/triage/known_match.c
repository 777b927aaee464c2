// Read from known_match, at the end, upwards.
#include "harness/triage/known_match.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "corpus/case/case_file.h"
#include "harness/support/process.h"
#include "harness/triage/pin.h"
#include "harness/triage/triage.h"
#include "reports/identity.h"
#include "reports/known_failure.h"
#include "reports/paths.h"

enum { TRIES_IF_FLAKY = 20 };

// Each text is written before its flag. Two workers may do the same work, and write the same.
struct EntryFacts {
    atomic_bool is_identified, is_checked;
    char id[ID_LENGTH + 1]; // of the bug that the case shows; empty if it shows none
    char objection[256];    // how the case now differs from its entry; empty if it does not
};

KnownMatcher known_matcher_new(const Known *known) {
    size_t bytes = (2 * (size_t)known->text.count + 1) * sizeof(EntryFacts);
    return (KnownMatcher){known, process_share(bytes), bytes};
}

void known_matcher_free(KnownMatcher *matcher) {
    if (matcher->facts)
        munmap(matcher->facts, matcher->bytes);
    *matcher = (KnownMatcher){0};
}

typedef struct {
    const KnownMatcher *matcher;
    Arena *arena;
    Sandbox *sandbox, *control;
    const Case *subject;
    const Finding *finding;
    const Traits *common;
    KnownMatch *match;
    Diagnostic *diagnostic;
} Matching;

static EntryFacts *facts_of(const Matching *matching, const KnownEntry *entry) {
    const KnownText *text = &matching->matcher->known->text;
    int at = 0;
    while (text->lines[at].entry != entry)
        at++;
    return &matching->matcher->facts[2 * at + (matching->finding->planted != NULL)];
}

static bool load_case(const Matching *matching, const KnownEntry *entry, CheckedCase *checked) {
    const char *path = known_case_path(matching->matcher->known, entry),
               *witness = entry->pin.witness;
    Diagnostic unreadable;
    if (entry->path)
        return path && checked_case_load(matching->arena, path, checked, &unreadable);
    return witness &&
           case_decode(matching->arena, witness, strlen(witness), &checked->subject, &unreadable) &&
           reference_expect_deeply(matching->arena, &checked->subject, &checked->expectation,
                                   &unreadable);
}

// A bug that has spread, or is wrong in another way, reduces to the same finding. Only the pin can
// tell.
static bool find_objection(const Matching *matching, const KnownEntry *entry,
                           const char **objection) {
    Arena *arena = matching->arena;
    CheckedCase checked;
    Outcome outcome;
    if (!load_case(matching, entry, &checked)) {
        *objection = "its entry does not say how it is wrong; --update-known pins that";
        return true;
    }
    // A flaky case may need several tries.
    for (int tries = matching->finding->outcome.flaky ? TRIES_IF_FLAKY : 1; tries > 0; tries--) {
        matching->sandbox->fresh = true;
        if (!observe_case(matching->sandbox, arena, &checked, &outcome, matching->diagnostic))
            return false;
        tries = outcome.verdict == VERDICT_PASS ? tries : 0;
    }
    if (known_accepts(entry, &outcome) && outcome.verdict != VERDICT_PASS)
        return pin_check(matching->sandbox, arena, &checked.subject, &outcome, &entry->pin,
                         objection, matching->diagnostic);
    *objection = outcome.verdict == VERDICT_PASS ? "the case that is listed for it passes"
                                                 : known_objection(arena, entry, &outcome);
    return true;
}

static bool settle(const Matching *matching, const KnownEntry *entry, const char *objection) {
    *matching->match =
        (KnownMatch){objection ? STANDING_CHANGED : STANDING_KNOWN, entry, objection};
    return true;
}

// By what the entry's own case does today.
static bool settle_by_case(const Matching *matching, const KnownEntry *entry) {
    EntryFacts *facts = facts_of(matching, entry);
    const char *objection = NULL;
    if (!facts->is_checked) {
        if (!find_objection(matching, entry, &objection))
            return false;
        snprintf(facts->objection, sizeof facts->objection, "%s", objection ? objection : "");
        facts->is_checked = true;
    }
    return settle(matching, entry,
                  *facts->objection ? arena_printf(matching->arena, "%s", facts->objection) : NULL);
}

static bool settle_by_id(const Matching *matching, const KnownEntry *entry) {
    const Finding *finding = matching->finding;
    if (!known_accepts_symptom(entry, &finding->outcome))
        return settle(matching, entry, known_objection(matching->arena, entry, &finding->outcome));
    bool needs_pin =
        verdict_is_wrong_result(finding->outcome.verdict) && !pin_takes_any(&entry->pin);
    if (!finding_is_catch_all(finding))
        return needs_pin || entry->pin.witness ? settle_by_case(matching, entry)
                                               : settle(matching, entry, NULL);
    const char *missing = pin_missing_operator(matching->arena, &entry->pin, matching->common);
    return settle(matching, entry,
                  missing
                      ? arena_printf(matching->arena, "it has come in a case without %s", missing)
                  : needs_pin ? "it cannot be reduced, which only got=any accepts"
                              : NULL);
}

// A finding's file, which the campaign has since renamed or which lies in another copy of the
// folder.
static bool names_missing_file(const Matching *matching, const KnownEntry *entry) {
    const char *path = known_case_path(matching->matcher->known, entry);
    if (!path || access(path, F_OK) == 0)
        return false;
    const char *name = path_name(path);
    return identity_has_key(matching->finding,
                            arena_string(matching->arena, name, strcspn(name, ".")));
}

static bool is_about_backend(const Matching *matching, const KnownEntry *entry) {
    return entry &&
           known_is_about(matching->matcher->known, entry, matching->sandbox->target->label);
}

static const KnownEntry *find_by_id(const Matching *matching, bool by_broad_id) {
    const KnownText *text = &matching->matcher->known->text;
    const Finding *finding = matching->finding;
    const char *narrow_id =
        finding_signature(matching->arena, finding, matching->subject).narrow_id;
    for (int at = 0; at < text->count; at++) {
        const KnownEntry *entry = text->lines[at].entry;
        if (!is_about_backend(matching, entry))
            continue;
        if (by_broad_id ? entry->finding && identity_has_broad_id(finding, entry->finding) &&
                              known_accepts_symptom(entry, &finding->outcome) && !entry->pin.got &&
                              !entry->pin.fails
            : entry->finding ? identity_has_key(finding, entry->finding) ||
                                   strcmp(narrow_id, entry->finding) == 0
                             : names_missing_file(matching, entry))
            return entry;
    }
    return NULL;
}

// The same job that made the finding, so that one bug gets one id by either way.
static bool identify(const Matching *matching, const CheckedCase *checked, EntryFacts *facts) {
    Triage triage = {matching->arena, matching->sandbox, matching->control, INFINITY};
    Pending failure = {.subject = checked->subject};
    TriageResult result = {TRIAGE_CLEARED};
    if (!observe_case(matching->sandbox, matching->arena, checked, &failure.outcome,
                      matching->diagnostic))
        return false;
    if (verdict_is_divergence(failure.outcome.verdict) && !failure.outcome.reference_disagrees &&
        (!triage_run(&triage, &failure, &result, matching->diagnostic) ||
         result.end == TRIAGE_UNFINISHED))
        return false;
    snprintf(facts->id, sizeof facts->id, "%s", result.id ? result.id : "");
    facts->is_identified = true;
    return true;
}

// A known error never excuses a wrong result.
static bool may_show_finding(const KnownEntry *entry, const Outcome *outcome) {
    const unsigned wrong = known_verdict_bit(VERDICT_WRONG_VALUE) |
                           known_verdict_bit(VERDICT_WRONG_SHAPE) |
                           known_verdict_bit(VERDICT_WRONG_DTYPE);
    return verdict_is_wrong_result(outcome->verdict) ? entry->verdicts & wrong
                                                     : known_accepts_symptom(entry, outcome);
}

typedef enum { LIKENESS_ALL_OPERATORS, LIKENESS_SOME, LIKENESS_NONE, LIKENESS_COUNT } Likeness;

static Likeness likeness_of(const Traits *needed, const Traits *present) {
    int missing = 0, shared = 0;
    for (int op = 0; op < op_count(); op++) {
        missing += needed->ops[op] && !present->ops[op];
        shared += needed->ops[op] && present->ops[op];
    }
    return missing == 0 ? LIKENESS_ALL_OPERATORS : shared > 0 ? LIKENESS_SOME : LIKENESS_NONE;
}

static bool try_listed_case(const Matching *matching, const KnownEntry *entry, const Traits *needed,
                            Likeness likeness) {
    EntryFacts *facts = facts_of(matching, entry);
    CheckedCase checked;
    if (!facts->is_identified) {
        if (!load_case(matching, entry, &checked))
            return true;
        Traits present = traits_present(matching->arena, &checked.subject);
        if (likeness_of(needed, &present) != likeness)
            return true;
        if (!identify(matching, &checked, facts))
            return false;
    }
    return !identity_has_key(matching->finding, facts->id) || settle_by_case(matching, entry);
}

// The likeliest first. A slow backend has no time to reduce cases that share nothing with the
// finding.
static bool find_by_listed_case(const Matching *matching) {
    const KnownText *text = &matching->matcher->known->text;
    const Outcome *outcome = &matching->finding->outcome;
    Traits needed = traits_present(matching->arena, matching->subject);
    bool is_dear = matching->sandbox->target->backend->slow && signature_needs_traits(outcome);
    for (Likeness likeness = 0; likeness < (is_dear ? LIKENESS_NONE : LIKENESS_COUNT); likeness++) {
        for (int at = 0; at < text->count && matching->match->standing != STANDING_KNOWN; at++) {
            const KnownEntry *entry = text->lines[at].entry;
            if (entry && entry->path && may_show_finding(entry, outcome) &&
                is_about_backend(matching, entry) &&
                !try_listed_case(matching, entry, &needed, likeness))
                return false;
        }
    }
    return true;
}

static bool find_match(const Matching *matching) {
    const KnownEntry *entry = find_by_id(matching, false);
    if (entry)
        return settle_by_id(matching, entry);
    if (!finding_is_catch_all(matching->finding) && !find_by_listed_case(matching))
        return false;
    entry = matching->match->entry ? NULL : find_by_id(matching, true);
    if (entry && !settle_by_id(matching, entry))
        return false;
    matching->match->by_broad_id = entry != NULL;
    return true;
}

bool known_match(const KnownMatcher *matcher, SandboxPair *pair, Arena *arena, const Case *subject,
                 const Finding *finding, const Traits *common, KnownMatch *match,
                 Diagnostic *diagnostic) {
    Sandbox *sandbox = sandbox_pair_choose(pair, finding->planted != NULL);
    Sandbox *control = pair->control.target && sandbox != &pair->control ? &pair->control : NULL;
    *match = (KnownMatch){STANDING_NEW};
    if (!matcher->known || find_match(&(Matching){matcher, arena, sandbox, control, subject,
                                                  finding, common, match, diagnostic}))
        return true;
    *match = (KnownMatch){STANDING_PENDING,
                          .remark = "there was no time to hold it against the known issues"};
    return process_interrupted();
}
