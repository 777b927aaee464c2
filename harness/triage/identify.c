#include "harness/triage/identify.h"

bool triage_identify(Arena *arena, SandboxPair *pair, const CheckedCase *checked, Outcome *outcome,
                     Signature *signature, Diagnostic *diagnostic) {
    Sandbox *sandbox = &pair->sandbox;
    Execution execution;
    if (!judge_backend(sandbox, arena, checked, &execution, diagnostic))
        return false;
    *outcome = execution.outcome;
    if (verdict_is_divergence(outcome->verdict) &&
        !judge_divergence(sandbox, arena, checked, outcome, diagnostic))
        return false;
    if (!verdict_is_divergence(outcome->verdict))
        return true;
    if (!judge_culprit(sandbox, arena, checked, outcome, NULL, diagnostic))
        return false;
    const Target *target = sandbox->target;
    Traits traits = traits_essential(arena, &checked->subject);
    *signature =
        signature_make(arena, target->label, target->config.fault != NULL, outcome, &traits);
    return true;
}
