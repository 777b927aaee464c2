#include "oracles/regrouping.h"

#include <math.h>

#include "oracles/evaluation.h"
#include "oracles/narrowing/slice.h"
#include "oracles/vagueness.h"

// An error of this many ULP of the largest term may be a rounding, where the bounds cannot tell.
enum { SLIGHT_ULPS = 16 };

static bool is_any_vague(Arena *arena, const Expected *expected, int count) {
    for (int i = 0; i < count; i++)
        if (vagueness_describe(arena, &expected[i]))
            return true;
    return false;
}

static bool overflows_otherwise(const Expected *expected, const Tensor *got) {
    for (int64_t at = 0; dtype_is_float(got->dtype) && at < tensor_count(got); at++)
        if (!compare_accepts(expected, got, at) &&
            !(isfinite(tensor_float(got, at)) && isfinite(tensor_float(&expected->tensor, at))))
            return true;
    return false;
}

static bool may_round(const Regrouping *met) {
    return (met->has_product && met->has_long_operand) ||
           (met->has_long_term && met->has_odd_factor) || (met->has_mean && met->has_root) ||
           met->has_softplus;
}

static bool may_overflow(const Regrouping *met) {
    return met->has_product && met->has_factor && met->has_huge_operand;
}

static bool differs_slightly(const Expected *expected, const Tensor *got, double largest_term) {
    if (!dtype_is_float(got->dtype))
        return false;
    double slight = ldexp(SLIGHT_ULPS, 1 - DTYPES[got->dtype].precision);
    for (int64_t at = 0; at < tensor_count(got); at++) {
        double right = tensor_float(&expected->tensor, at);
        bool is_near = isfinite(right) && fabs(tensor_float(got, at) - right) <=
                                              slight * fmax(largest_term, fabs(right));
        if (!is_near && !compare_accepts(expected, got, at))
            return false;
    }
    return true;
}

// Whether the wrong tensor hangs on a jump, such as a comparison with 0, that the rounding of a
// folded product decides. No difference is then too large for that rounding.
static bool hangs_on_jump(Arena *scratch, const Case *subject, int run,
                          const Difference *difference) {
    const Run *given = &subject->runs[run];
    Slice slice =
        slice_for(scratch, &subject->program, given, difference->in_input, difference->position);
    if (difference->verdict == VERDICT_WRONG_SHAPE && !slice.sized_by_data)
        return false;
    Regrouping met = {0}, of_terms = {.widens = true, .only_terms = true};
    Evaluation plain = {{scratch, .regrouping = &met}}, wide = {{scratch, .regrouping = &of_terms}};
    RunExpectation found = {0};
    return evaluation_run(&plain, &slice.program, given, &found) == STATUS_OK && met.has_product &&
           may_round(&met) &&
           evaluation_run(&wide, &slice.program, given, &found) == STATUS_UNDEFINED;
}

// The wider bounds may straddle a jump or an overflow, even in a part that is right.
static Verdict verdict_without_bounds(Arena *scratch, const Case *subject, int run,
                                      const RunResult *result, const Difference *difference) {
    Regrouping met = {0};
    Evaluation evaluation = {{scratch, .regrouping = &met}};
    RunExpectation found = {0};
    if (evaluation_run(&evaluation, &subject->program, &subject->runs[run], &found) != STATUS_OK)
        return VERDICT_WRONG_VALUE;
    int at = difference->position;
    const Expected *expected = &(difference->in_input ? found.inputs_after : found.outputs)[at];
    const Tensor *got = &(difference->in_input ? result->inputs_after : result->outputs)[at];
    return (may_overflow(&met) && overflows_otherwise(expected, got)) ||
                   (may_round(&met) && differs_slightly(expected, got, met.largest_term)) ||
                   hangs_on_jump(scratch, subject, run, difference)
               ? VERDICT_INCONCLUSIVE
               : VERDICT_WRONG_VALUE;
}

static Verdict verdict_if_regrouped(Arena *scratch, const Case *subject, int run,
                                    const RunResult *result, const Difference *difference) {
    const Program *program = &subject->program;
    Regrouping met = {.widens = true};
    Evaluation evaluation = {{scratch, .regrouping = &met}};
    Expectation wider = {ARENA_ARRAY(scratch, RunExpectation, subject->run_count)};
    RunExpectation *found = &wider.runs[run];
    if (evaluation_run(&evaluation, program, &subject->runs[run], found) != STATUS_OK)
        return verdict_without_bounds(scratch, subject, run, result, difference);
    Difference left = compare_result(scratch, subject, &wider, run, result);
    if (left.verdict == VERDICT_WRONG_VALUE && may_overflow(&met) &&
        overflows_otherwise(
            &(left.in_input ? found->inputs_after : found->outputs)[left.position],
            &(left.in_input ? result->inputs_after : result->outputs)[left.position]))
        return VERDICT_INCONCLUSIVE;
    if (left.verdict != VERDICT_PASS || !may_round(&met))
        return VERDICT_WRONG_VALUE;
    bool is_vague = is_any_vague(scratch, found->outputs, program->output_count) ||
                    is_any_vague(scratch, found->inputs_after, program->input_count);
    return is_vague ? VERDICT_INCONCLUSIVE : VERDICT_PASS;
}

Difference compare_regrouped(Arena *arena, const Case *subject, const Expectation *expectation,
                             int run, const RunResult *result) {
    Difference difference = compare_result(arena, subject, expectation, run, result);
    Verdict verdict = difference.verdict;
    if ((verdict != VERDICT_WRONG_VALUE && verdict != VERDICT_WRONG_SHAPE) || difference.estimated)
        return difference;
    Arena scratch = {0};
    if (verdict == VERDICT_WRONG_VALUE)
        verdict = verdict_if_regrouped(&scratch, subject, run, result, &difference);
    else if (result->output_count == subject->program.output_count &&
             hangs_on_jump(&scratch, subject, run, &difference))
        verdict = VERDICT_INCONCLUSIVE;
    arena_free(&scratch);
    if (verdict == VERDICT_INCONCLUSIVE)
        return (Difference){
            verdict,
            .message = arena_printf(
                arena, "run %d: a folded factor or a fused operator may explain the result",
                run + 1)};
    return verdict == VERDICT_PASS ? (Difference){VERDICT_PASS} : difference;
}
