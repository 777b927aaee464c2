// Fresh cases soon run into the bugs that the listed stored cases show, and those are not new.
#include <string.h>

#include "harness/cli/gate/gate.h"
#include "harness/triage/identify.h"

static const double LONGEST_REDUCTION_SECONDS = 120;

static const Target *find_target(const Gate *gate, const char *label) {
    const Targets *targets = &gate->plan.targets;
    for (int i = 0; i < targets->count; i++)
        if (strcmp(targets->items[i].label, label) == 0)
            return &targets->items[i];
    bug("no backend %s in the gate", label);
}

// The id that a campaign would give the case's failure; empty if it cannot be told.
static const char *identify_by_reducing(Gate *gate, Arena *scratch, const Result *result,
                                        const CheckedCase *checked) {
    SandboxPair pair = sandbox_pair_make(scratch, find_target(gate, result->backend));
    Failure failure = {checked->subject, result->outcome};
    reduction_run(scratch, &pair.sandbox, pair.control.target ? &pair.control : NULL,
                  signature_symptom(scratch, &result->outcome),
                  process_clock() + LONGEST_REDUCTION_SECONDS, &failure);
    CheckedCase reduced = {failure.subject};
    Outcome outcome;
    Signature signature = {.id = ""};
    Diagnostic unused;
    if (failure.finished &&
        reference_expect(scratch, &reduced.subject, &reduced.expectation, &unused))
        triage_identify(scratch, &pair, &reduced, &outcome, &signature, &unused);
    sandbox_pair_stop(&pair);
    return arena_printf(gate->invocation->arena, "%s", signature.id);
}

// NULL if the case lacks something that the finding needs, which saves the reduction.
static const char *identify(Gate *gate, const Result *result, const Traits *needed) {
    if (!signature_needs_traits(&result->outcome))
        return signature_make(gate->invocation->arena, result->backend, result->planted != NULL,
                              &result->outcome, NULL)
            .id;
    Arena scratch = {0};
    CheckedCase checked;
    Diagnostic unused;
    const char *id = NULL;
    if (checked_case_load(&scratch, result->path, &checked, &unused)) {
        Traits present = traits_present(&scratch, &checked.subject);
        if (traits_within(needed, &present))
            id = identify_by_reducing(gate, &scratch, result, &checked);
    }
    arena_free(&scratch);
    return id;
}

// Empty if the backend names no culprit. The search needs no reduction.
static const char *identify_by_culprit(Gate *gate, Sandbox *sandbox, const Result *result) {
    Arena scratch = {0};
    CheckedCase checked;
    Outcome outcome = result->outcome;
    Diagnostic unused;
    const char *id = "";
    if (checked_case_load(&scratch, result->path, &checked, &unused) &&
        judge_layers(sandbox, &scratch, &checked, &outcome, &unused) &&
        judge_culprit(sandbox, &scratch, &checked, &outcome, NULL, &unused) && outcome.culprit)
        id = signature_make(gate->invocation->arena, result->backend, result->planted != NULL,
                            &outcome, NULL)
                 .id;
    arena_free(&scratch);
    return id;
}

// Under another verdict it would be new: a known error must not excuse a silent wrong value.
static bool may_be_same_bug(const Check *check, const Finding *finding) {
    const Result *result = &check->result;
    return check->standing == STANDING_KNOWN && !result->outcome.reference_disagrees &&
           result->outcome.verdict == finding->outcome.verdict &&
           strcmp(result->backend, finding->backend) == 0;
}

static const KnownEntry *find_by_culprit(Gate *gate, const Finding *finding, Identity *identities,
                                         int stored_count) {
    Sandbox sandbox = {find_target(gate, finding->backend)};
    const KnownEntry *found = NULL;
    for (int i = 0; i < stored_count && !found && !process_interrupted(); i++) {
        const Check *check = &gate->decision.checks[i];
        Identity *identity = &identities[i];
        if (!may_be_same_bug(check, finding))
            continue;
        if (!identity->by_culprit)
            identity->by_culprit = identify_by_culprit(gate, &sandbox, &check->result);
        if (strcmp(identity->by_culprit, finding->signature.id) == 0)
            found = check->entry;
    }
    sandbox_stop(&sandbox);
    return found;
}

const KnownEntry *gate_find_same_bug(Gate *gate, const Case *reduced, const Finding *finding,
                                     Identity *identities, int stored_count) {
    if (finding->outcome.culprit)
        return find_by_culprit(gate, finding, identities, stored_count);
    Traits needed = traits_essential(gate->invocation->arena, reduced);
    for (int i = 0; i < stored_count && !process_interrupted(); i++) {
        const Check *check = &gate->decision.checks[i];
        if (!may_be_same_bug(check, finding))
            continue;
        if (!identities[i].by_symptom)
            identities[i].by_symptom = identify(gate, &check->result, &needed);
        if (identities[i].by_symptom &&
            strcmp(identities[i].by_symptom, finding->signature.id) == 0)
            return check->entry;
    }
    return NULL;
}
