// Verdicts: stored outputs first, then the backend.
#include "harness/exec/judge.h"

#include <string.h>

#include "corpus/case/case_file.h"
#include "generators/runs/fill_runs.h"
#include "harness/exec/narrowing.h"
#include "oracles/narrowing/forgive.h"
#include "oracles/quotients.h"
#include "oracles/regrouping.h"
#include "reports/signature.h"

static bool check_loaded(Arena *arena, const char *path, CheckedCase *checked,
                         Diagnostic *diagnostic) {
    Case *subject = &checked->subject;
    return (settings_check_backends(&subject->settings, diagnostic) &&
            (subject->run_count > 0 || fill_runs(arena, subject, diagnostic)) &&
            reference_expect_deeply(arena, subject, &checked->expectation, diagnostic)) ||
           diagnose_within(diagnostic, "%s", path);
}

bool checked_case_load(Arena *arena, const char *path, CheckedCase *checked,
                       Diagnostic *diagnostic) {
    return case_load(arena, path, &checked->subject, diagnostic) &&
           check_loaded(arena, path, checked, diagnostic);
}

bool checked_case_load_filled(Arena *arena, const char *path, CheckedCase *checked,
                              Diagnostic *diagnostic) {
    return case_load_program(arena, path, &checked->subject, diagnostic) &&
           check_loaded(arena, path, checked, diagnostic);
}

static bool is_conclusive(const CheckedCase *checked, int run) {
    return !checked->expectation.runs[run].inconclusive;
}

Case checked_case_conclusive_part(Arena *arena, const CheckedCase *checked) {
    Case part = {.program = checked->subject.program, .settings = checked->subject.settings};
    part.runs = ARENA_ARRAY(arena, Run, checked->subject.run_count);
    for (int run = 0; run < checked->subject.run_count; run++)
        if (is_conclusive(checked, run))
            part.runs[part.run_count++] = run_without_results(&checked->subject.runs[run]);
    return part;
}

// What narrowing explains is taken out of the results, and only sets `forgave`.
static Difference first_difference(Arena *arena, const CheckedCase *checked, const Sandbox *sandbox,
                                   Execution *execution, bool *forgave) {
    const Case *subject = &checked->subject;
    Difference undecided = {VERDICT_PASS};
    for (int run = 0, sent = 0; sent < execution->result_count; run++) {
        if (!is_conclusive(checked, run))
            continue;
        RunResult *result = &execution->results[sent++];
        Difference difference =
            compare_regrouped(arena, subject, &checked->expectation, run, result);
        if (verdict_is_divergence(difference.verdict) && sandbox->target->backend->narrows) {
            *result = forgive_narrowing(arena, subject, &checked->expectation, run, result);
            difference = compare_regrouped(arena, subject, &checked->expectation, run, result);
            *forgave = true;
        }
        if (sandbox->splits_quotients)
            difference = quotients_excuse(arena, subject, run, result, difference);
        if (verdict_is_divergence(difference.verdict))
            return difference;
        undecided = difference.verdict == VERDICT_PASS ? undecided : difference;
    }
    return undecided;
}

static Outcome outcome_of(const Difference *difference) {
    return (Outcome){difference->verdict, .message = difference->message,
                     .oracle = difference->estimated ? ORACLE_STOCHASTIC : ORACLE_INTERVALS};
}

// For a case in which nothing has differed.
static Outcome pass_if_conclusive(Arena *arena, const CheckedCase *checked) {
    const char *reason = expectation_inconclusive(&checked->subject, &checked->expectation);
    if (!reason)
        reason = expectation_vague(arena, &checked->subject, &checked->expectation);
    if (reason)
        return (Outcome){VERDICT_INCONCLUSIVE, .message = reason};
    bool estimated = expectation_is_estimated(&checked->subject, &checked->expectation);
    return outcome_of(&(Difference){VERDICT_PASS, .estimated = estimated});
}

bool judge_execution(Sandbox *sandbox, Arena *arena, const CheckedCase *checked,
                     Execution *execution, Diagnostic *diagnostic) {
    bool narrows = sandbox->target->backend->narrows, forgave = false;
    Difference difference = first_difference(arena, checked, sandbox, execution, &forgave);
    Outcome *outcome = &execution->outcome;
    if (verdict_is_divergence(difference.verdict) ||
        (difference.verdict != VERDICT_PASS && outcome->verdict == VERDICT_PASS))
        *outcome = outcome_of(&difference);
    else if (outcome->verdict == VERDICT_PASS)
        *outcome = forgave ? NARROWING_EXCUSED : pass_if_conclusive(arena, checked);
    outcome->screened = execution->effort.screened;
    if (!narrows || outcome->verdict != VERDICT_ERROR)
        return true;
    Case part = checked_case_conclusive_part(arena, checked);
    return narrowing_excuse_error(sandbox, arena, &part, outcome, diagnostic);
}

bool judge_backend(Sandbox *sandbox, Arena *arena, const CheckedCase *checked, Execution *execution,
                   Diagnostic *diagnostic) {
    Case part = checked_case_conclusive_part(arena, checked);
    *execution = (Execution){{VERDICT_PASS}};
    if (part.run_count > 0 && !sandbox_execute(sandbox, arena, &part, execution, diagnostic))
        return false;
    return judge_execution(sandbox, arena, checked, execution, diagnostic);
}

Outcome judge_stored(Arena *arena, const CheckedCase *checked) {
    for (int run = 0; run < checked->subject.run_count; run++) {
        if (!is_conclusive(checked, run))
            continue;
        Difference difference =
            compare_stored(arena, &checked->subject, &checked->expectation, run);
        if (difference.verdict == VERDICT_PASS)
            continue;
        Outcome outcome = outcome_of(&difference);
        outcome.reference_disagrees = true;
        return outcome;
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
