#include "harness/identify.h"

bool triage_identify(Arena *arena, Bench *bench, const Trial *trial, Outcome *outcome,
                     Signature *signature, Diagnostic *diagnostic) {
    Sandbox *sandbox = &bench->sandbox;
    Execution execution;
    if (!judge_backend(sandbox, arena, trial, &execution, diagnostic))
        return false;
    *outcome = execution.outcome;
    if (verdict_is_divergence(outcome->verdict) &&
        !judge_divergence(sandbox, arena, trial, outcome, diagnostic))
        return false;
    if (!verdict_is_divergence(outcome->verdict))
        return true;
    if (!judge_culprit(sandbox, arena, trial, outcome, NULL, diagnostic))
        return false;
    const Target *target = sandbox->target;
    Traits traits = traits_essential(arena, &trial->subject);
    *signature =
        signature_make(arena, target->label, target->config.fault != NULL, outcome, &traits);
    return true;
}
