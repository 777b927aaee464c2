// Verdicts: stored outputs first, then the backend.
#include "harness/exec/judge.h"

#include <string.h>

#include "corpus/case/case_file.h"
#include "oracles/compare.h"
#include "oracles/survey.h"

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
    if (!reason)
        reason = expectation_vague(arena, &checked->subject, &checked->expectation);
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

bool judge_with_texts(Sandbox *sandbox, Arena *arena, const CheckedCase *checked,
                      Execution *execution, Diagnostic *diagnostic) {
    sandbox->wants_texts = true;
    bool judged = judge_backend(sandbox, arena, checked, execution, diagnostic);
    sandbox->wants_texts = false;
    return judged;
}
