// Fresh cases soon run into the bugs that the listed stored cases show, and those are not new.
#include <string.h>

#include "harness/gate/gate.h"
#include "harness/identify.h"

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
                                        const Trial *trial) {
    Bench bench = bench_make(scratch, find_target(gate, result->backend));
    Failure failure = {trial->subject, result->outcome};
    shrink_failure(scratch, &bench.sandbox, bench.control.target ? &bench.control : NULL,
                   signature_symptom(scratch, &result->outcome),
                   process_clock() + LONGEST_REDUCTION_SECONDS, &failure);
    Trial reduced = {failure.subject};
    Outcome outcome;
    Signature signature = {.id = ""};
    Diagnostic unused;
    if (failure.finished &&
        reference_expect(scratch, &reduced.subject, &reduced.expectation, &unused))
        triage_identify(scratch, &bench, &reduced, &outcome, &signature, &unused);
    bench_stop(&bench);
    return arena_printf(gate->invocation->arena, "%s", signature.id);
}

// NULL if the case lacks something that the finding needs, which saves the reduction.
static const char *identify(Gate *gate, const Result *result, const Traits *needed) {
    if (!signature_needs_traits(&result->outcome))
        return signature_make(gate->invocation->arena, result->backend, result->planted != NULL,
                              &result->outcome, NULL)
            .id;
    Arena scratch = {0};
    Trial trial;
    Diagnostic unused;
    const char *id = NULL;
    if (trial_load(&scratch, result->path, &trial, &unused)) {
        Traits present = traits_present(&scratch, &trial.subject);
        if (traits_within(needed, &present))
            id = identify_by_reducing(gate, &scratch, result, &trial);
    }
    arena_free(&scratch);
    return id;
}

const KnownEntry *gate_find_same_bug(Gate *gate, const Case *reduced, const Finding *finding,
                                     const char **ids, int stored_count) {
    Traits needed = traits_essential(gate->invocation->arena, reduced);
    for (int i = 0; i < stored_count && !process_interrupted(); i++) {
        const Check *check = &gate->decision.checks[i];
        const Result *result = &check->result;
        if (check->standing != STANDING_KNOWN || result->outcome.reference_disagrees ||
            result->outcome.verdict != finding->outcome.verdict ||
            strcmp(result->backend, finding->backend) != 0)
            continue;
        if (!ids[i])
            ids[i] = identify(gate, result, &needed);
        if (ids[i] && strcmp(ids[i], finding->signature.id) == 0)
            return check->entry;
    }
    return NULL;
}
