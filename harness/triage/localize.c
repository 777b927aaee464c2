#include "harness/triage/localize.h"

#include <string.h>

#include "corpus/case/case_file.h"
#include "reports/signature.h"

// An installation that imports may still be unable to compile anything, say for want of a header.
// The user's own compiler is exempt: it may well lack this operator.
static bool check_installation(Sandbox *sandbox, Arena *arena, Diagnostic *diagnostic) {
    static const char SIMPLEST[] =
        "{\"edgewise\": 1, \"inputs\": [\"x: float32[2]\"], \"program\": [\"return x + x\"], "
        "\"runs\": [{\"inputs\": {\"x\": {\"shape\": [2], \"data\": [1, 2]}}}]}";
    const Backend *backend = sandbox->target->backend;
    Case subject;
    Execution execution;
    if (sandbox->proven || !backend->setup || backend->suffix)
        return true;
    if (!case_decode(arena, SIMPLEST, strlen(SIMPLEST), &subject, diagnostic) ||
        !sandbox_execute(sandbox, arena, &subject, &execution, diagnostic))
        return false;
    return sandbox->proven ||
           diagnose(diagnostic,
                    "backend %s cannot run even x + x; mend its installation, or give it "
                    "more time with --timeout\n%s in %s: %s",
                    sandbox->target->label, verdict_name(execution.outcome.verdict),
                    execution.outcome.phase, execution.outcome.message);
}

// A layer that fails in some other way has a bug of its own, which is not the one at hand.
static bool explains(Arena *arena, const char *layer, const Outcome *there,
                     const Outcome *outcome) {
    if (there->verdict == VERDICT_INTERNAL)
        return true;
    // On a GPU, PyTorch itself lacks kernels for some valid cases.
    if (strcmp(layer, LAYER_PYTORCH) == 0)
        return there->verdict == VERDICT_UNSUPPORTED || verdict_is_divergence(there->verdict);
    if (signature_is_miscompilation(there) && signature_is_miscompilation(outcome))
        return true;
    if (!verdict_is_divergence(there->verdict) || !there->phase != !outcome->phase)
        return false;
    return !there->phase || strcmp(signature_normalize(arena, there->message),
                                   signature_normalize(arena, outcome->message)) == 0;
}

bool localize_layer(Sandbox *sandbox, Arena *arena, const CheckedCase *checked, Outcome *outcome,
                    Diagnostic *diagnostic) {
    if (!check_installation(sandbox, arena, diagnostic))
        return false;
    if (outcome_needs_pack(outcome))
        return true;
    Execution execution = {{VERDICT_PASS}};
    int layer = 0;
    for (; layer < sandbox->layer_count - 1; layer++) {
        sandbox->layer = sandbox->layers[layer];
        bool judged = judge_backend(sandbox, arena, checked, &execution, diagnostic);
        sandbox->layer = NULL;
        if (!judged)
            return false;
        if (explains(arena, sandbox->layers[layer], &execution.outcome, outcome))
            break;
    }
    if (execution.outcome.verdict == VERDICT_INTERNAL)
        *outcome = execution.outcome;
    else if (sandbox->layer_count > 1 && strcmp(sandbox->layers[layer], LAYER_PYTORCH) == 0)
        *outcome =
            (Outcome){VERDICT_INCONCLUSIVE,
                      .message = arena_printf(arena, "eager PyTorch %s: %s",
                                              execution.outcome.verdict == VERDICT_UNSUPPORTED
                                                  ? "cannot run the case on this device"
                                                  : "disagrees with the reference",
                                              execution.outcome.message)};
    else if (sandbox->layer_count > 1 + (strcmp(sandbox->layers[0], LAYER_PYTORCH) == 0))
        outcome->layer = arena_printf(arena, "%s", sandbox->layers[layer]);
    return true;
}

bool localize_culprit(Sandbox *sandbox, Arena *arena, const CheckedCase *checked, Outcome *outcome,
                      Lines *texts, Diagnostic *diagnostic) {
    outcome->culprit = outcome->cause = NULL;
    if (!sandbox->target->backend->inquire || outcome->verdict == VERDICT_TIMEOUT ||
        outcome_needs_pack(outcome))
        return true;
    Case part = checked_case_conclusive_part(arena, checked);
    Execution execution;
    sandbox->inquiry = outcome;
    bool asked = sandbox_execute(sandbox, arena, &part, &execution, diagnostic);
    sandbox->inquiry = NULL;
    // The search compiles programs that nothing has checked, and may leave the worker harmed.
    sandbox->fresh = true;
    if (!asked || execution.outcome.verdict == VERDICT_TIMEOUT)
        return asked;
    for (int i = 0; i < execution.texts.count; i += 2) {
        const char *name = execution.texts.lines[i], *text = execution.texts.lines[i + 1];
        if (strcmp(name, TEXT_CULPRIT) == 0) {
            outcome->culprit = *text ? text : NULL;
        } else if (strcmp(name, TEXT_CAUSE) == 0) {
            outcome->cause = text;
        } else if (texts) {
            ARENA_PUSH(arena, texts->lines, texts->count, name);
            ARENA_PUSH(arena, texts->lines, texts->count, text);
        }
    }
    if (outcome->culprit && !outcome->cause && signature_is_heap_corruption(outcome))
        outcome->cause = arena_printf(arena, "%s corrupts the heap", outcome->culprit);
    sandbox->names_culprits |= outcome->culprit != NULL;
    return true;
}
