// Verdicts: stored outputs first, then the backend.
#include "harness/exec/judge.h"

#include <string.h>

#include "corpus/case/case_file.h"
#include "oracles/compare.h"
#include "oracles/survey.h"
#include "reports/signature.h"

bool checked_case_load(Arena *arena, const char *path, CheckedCase *checked,
                       Diagnostic *diagnostic) {
    if (!case_load(arena, path, &checked->subject, diagnostic))
        return false;
    return reference_expect(arena, &checked->subject, &checked->expectation, diagnostic) ||
           diagnose_within(diagnostic, "%s", path);
}

static bool is_conclusive(const CheckedCase *checked, int run) {
    return !checked->expectation.runs[run].inconclusive;
}

Case checked_case_conclusive_part(Arena *arena, const CheckedCase *checked) {
    Case part = {.program = checked->subject.program};
    part.runs = ARENA_ARRAY(arena, Run, checked->subject.run_count);
    for (int run = 0; run < checked->subject.run_count; run++)
        if (is_conclusive(checked, run))
            part.runs[part.run_count++].inputs = checked->subject.runs[run].inputs;
    return part;
}

static Difference first_difference(Arena *arena, const CheckedCase *checked,
                                   const Execution *execution) {
    Difference difference = {VERDICT_PASS};
    for (int run = 0, sent = 0;
         sent < execution->result_count && difference.verdict == VERDICT_PASS; run++)
        if (is_conclusive(checked, run))
            difference = compare_result(arena, &checked->subject, &checked->expectation, run,
                                        &execution->results[sent++]);
    return difference;
}

void judge_execution(const Sandbox *sandbox, Arena *arena, const CheckedCase *checked,
                     Execution *execution) {
    Difference difference = first_difference(arena, checked, execution);
    const char *reason = expectation_inconclusive(&checked->subject, &checked->expectation);
    if (difference.verdict != VERDICT_PASS)
        execution->outcome = (Outcome){difference.verdict, .message = difference.message};
    else if (reason && execution->outcome.verdict == VERDICT_PASS)
        execution->outcome = (Outcome){VERDICT_INCONCLUSIVE, .message = reason};
    // No documented limit excuses a crash or a hang.
    Verdict verdict = execution->outcome.verdict;
    if (sandbox->target->backend->narrows &&
        (verdict_is_wrong_result(verdict) || verdict == VERDICT_ERROR) &&
        survey_case(arena, &checked->subject).needs_64_bits)
        execution->outcome =
            (Outcome){VERDICT_UNSUPPORTED,
                      .message = "the case needs 64-bit types, which this backend narrows"};
}

bool judge_backend(Sandbox *sandbox, Arena *arena, const CheckedCase *checked, Execution *execution,
                   Diagnostic *diagnostic) {
    Case part = checked_case_conclusive_part(arena, checked);
    *execution = (Execution){{VERDICT_PASS}};
    if (part.run_count > 0 && !sandbox_execute(sandbox, arena, &part, execution, diagnostic))
        return false;
    judge_execution(sandbox, arena, checked, execution);
    return true;
}

Outcome judge_stored(Arena *arena, const CheckedCase *checked) {
    for (int run = 0; run < checked->subject.run_count; run++) {
        if (!is_conclusive(checked, run))
            continue;
        Difference difference =
            compare_stored(arena, &checked->subject, &checked->expectation, run);
        if (difference.verdict != VERDICT_PASS)
            return (Outcome){difference.verdict, .message = difference.message,
                             .reference_disagrees = true};
    }
    return (Outcome){VERDICT_PASS};
}

bool judge_case(Sandbox *sandbox, Arena *arena, const CheckedCase *checked, Outcome *outcome,
                Diagnostic *diagnostic) {
    Execution execution = {judge_stored(arena, checked)};
    bool judged = execution.outcome.reference_disagrees ||
                  judge_backend(sandbox, arena, checked, &execution, diagnostic);
    *outcome = execution.outcome;
    return judged;
}

bool judge_confirm(Sandbox *sandbox, Arena *arena, const CheckedCase *checked, Outcome *outcome,
                   Confirmation *confirmation, Diagnostic *diagnostic) {
    const char *symptom = signature_symptom(arena, outcome);
    for (int i = 0; i < confirmation->attempts; i++) {
        Execution again;
        sandbox->fresh = true;
        if (!judge_backend(sandbox, arena, checked, &again, diagnostic))
            return false;
        confirmation->repeats += strcmp(signature_symptom(arena, &again.outcome), symptom) == 0;
        confirmation->passes += again.outcome.verdict == VERDICT_PASS;
        if (confirmation->repeats <= i && confirmation->attempts < confirmation->if_unsteady)
            confirmation->attempts = confirmation->if_unsteady;
    }
    outcome->flaky = confirmation->repeats < confirmation->attempts;
    return true;
}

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
    if (there->verdict == VERDICT_INTERNAL || strcmp(layer, LAYER_PYTORCH) == 0)
        return there->verdict == VERDICT_INTERNAL || verdict_is_divergence(there->verdict);
    if (signature_is_miscompilation(there) && signature_is_miscompilation(outcome))
        return true;
    if (!verdict_is_divergence(there->verdict) || !there->phase != !outcome->phase)
        return false;
    return !there->phase || strcmp(signature_normalize(arena, there->message),
                                   signature_normalize(arena, outcome->message)) == 0;
}

bool judge_layers(Sandbox *sandbox, Arena *arena, const CheckedCase *checked, Outcome *outcome,
                  Diagnostic *diagnostic) {
    if (!check_installation(sandbox, arena, diagnostic))
        return false;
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
        *outcome = (Outcome){
            VERDICT_INCONCLUSIVE,
            .message = arena_printf(arena, "eager PyTorch disagrees with the reference: %s",
                                    execution.outcome.message)};
    else if (sandbox->layer_count > 1 + (strcmp(sandbox->layers[0], LAYER_PYTORCH) == 0))
        outcome->layer = arena_printf(arena, "%s", sandbox->layers[layer]);
    return true;
}

bool judge_with_texts(Sandbox *sandbox, Arena *arena, const CheckedCase *checked,
                      Execution *execution, Diagnostic *diagnostic) {
    sandbox->wants_texts = true;
    bool judged = judge_backend(sandbox, arena, checked, execution, diagnostic);
    sandbox->wants_texts = false;
    return judged;
}

bool judge_culprit(Sandbox *sandbox, Arena *arena, const CheckedCase *checked, Outcome *outcome,
                   Lines *texts, Diagnostic *diagnostic) {
    outcome->culprit = NULL;
    if (!sandbox->target->backend->inquire || outcome->verdict == VERDICT_TIMEOUT)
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
        } else if (texts) {
            ARENA_PUSH(arena, texts->lines, texts->count, name);
            ARENA_PUSH(arena, texts->lines, texts->count, text);
        }
    }
    sandbox->names_culprits |= outcome->culprit != NULL;
    return true;
}

bool judge_divergence(Sandbox *sandbox, Arena *arena, const CheckedCase *checked, Outcome *outcome,
                      Diagnostic *diagnostic) {
    return judge_confirm(sandbox, arena, checked, outcome, &(Confirmation){.attempts = 1},
                         diagnostic) &&
           judge_layers(sandbox, arena, checked, outcome, diagnostic);
}
