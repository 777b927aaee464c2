#include "oracles/regrouping.h"

#include "oracles/evaluation.h"
#include "oracles/vagueness.h"

static bool is_any_vague(Arena *arena, const Expected *expected, int count) {
    for (int i = 0; i < count; i++)
        if (vagueness_describe(arena, &expected[i]))
            return true;
    return false;
}

static Verdict verdict_if_regrouped(Arena *scratch, const Case *subject, int run,
                                    const RunResult *result) {
    const Program *program = &subject->program;
    Regrouping regrouping = {0};
    Evaluation evaluation = {{scratch, .regrouping = &regrouping}};
    Expectation wider = {ARENA_ARRAY(scratch, RunExpectation, subject->run_count)};
    RunExpectation *found = &wider.runs[run];
    if (evaluation_run(&evaluation, program, &subject->runs[run], found) != STATUS_OK ||
        !regrouping.has_product || !regrouping.has_long_operand ||
        compare_result(scratch, subject, &wider, run, result).verdict != VERDICT_PASS)
        return VERDICT_WRONG_VALUE;
    bool is_vague = is_any_vague(scratch, found->outputs, program->output_count) ||
                    is_any_vague(scratch, found->inputs_after, program->input_count);
    return is_vague ? VERDICT_INCONCLUSIVE : VERDICT_PASS;
}

Difference compare_regrouped(Arena *arena, const Case *subject, const Expectation *expectation,
                             int run, const RunResult *result) {
    Difference difference = compare_result(arena, subject, expectation, run, result);
    if (difference.verdict != VERDICT_WRONG_VALUE || difference.estimated)
        return difference;
    Arena scratch = {0};
    Verdict verdict = verdict_if_regrouped(&scratch, subject, run, result);
    arena_free(&scratch);
    if (verdict == VERDICT_INCONCLUSIVE)
        return (Difference){verdict,
                            .message = arena_printf(arena,
                                                    "run %d: folding into a product may explain "
                                                    "the result, but the bounds for that are vague",
                                                    run + 1)};
    return verdict == VERDICT_PASS ? (Difference){VERDICT_PASS} : difference;
}
