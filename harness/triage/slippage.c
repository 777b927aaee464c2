#include "harness/triage/slippage.h"

#include <math.h>

#include "generators/reduce/draft.h"
#include "generators/variants.h"
#include "oracles/compare.h"
#include "oracles/survey.h"

enum { MOST_CONTROLS = 2 };
// Wide enough for the same mistake in bfloat16.
static const double TOLERANCE = 1.0 / 64;
static const double PLAUSIBLE_RANGE = 1e6;

static bool take_wrong_tensor(Arena *arena, const CheckedCase *checked, int run,
                              const RunResult *result, Behaviour *behaviour) {
    const RunExpectation *expected = &checked->expectation.runs[run];
    Difference difference =
        compare_result(arena, &checked->subject, &checked->expectation, run, result);
    if (difference.verdict == VERDICT_PASS ||
        result->output_count != checked->subject.program.output_count)
        return false;
    int at = difference.position;
    behaviour->expected = tensor_copy(
        arena, &(difference.in_input ? expected->inputs_after : expected->outputs)[at].tensor);
    behaviour->got =
        tensor_copy(arena, &(difference.in_input ? result->inputs_after : result->outputs)[at]);
    return true;
}

Behaviour behaviour_of(Arena *arena, const CheckedCase *checked, const Execution *execution) {
    Behaviour behaviour = {execution->outcome.verdict, traits_present(arena, &checked->subject)};
    for (int run = 0, sent = 0; sent < execution->result_count; run++)
        if (!checked->expectation.runs[run].inconclusive &&
            take_wrong_tensor(arena, checked, run, &execution->results[sent++], &behaviour))
            break;
    return behaviour;
}

static bool are_close(double a, double b) {
    return a == b || (isnan(a) && isnan(b)) || fabs(a - b) <= TOLERANCE * fmin(fabs(a), fabs(b));
}

// Bytes that were never written, or were read from the wrong place, are other numbers in each
// dtype.
static bool may_be_garbage(const Tensor *got, int64_t at) {
    double size = fabs(element_value(got, at));
    return DTYPES[got->dtype].size < 4 || !(size < PLAUSIBLE_RANGE) ||
           (size > 0 && size < 1 / PLAUSIBLE_RANGE);
}

// Whether they give two different wrong answers to the same question.
static bool contradict(const Behaviour *a, const Behaviour *b) {
    if (!a->got.data || !b->got.data || a->verdict == VERDICT_WRONG_DTYPE ||
        !shape_equal(&a->expected.shape, &b->expected.shape))
        return false;
    if (a->verdict == VERDICT_WRONG_SHAPE || !shape_equal(&a->got.shape, &b->got.shape))
        return !shape_equal(&a->got.shape, &b->got.shape);
    bool differ = false;
    for (int64_t at = 0; at < tensor_count(&a->got) && at < tensor_count(&a->expected); at++) {
        double right = element_value(&a->expected, at), one = element_value(&a->got, at),
               other = element_value(&b->got, at);
        if (!are_close(right, element_value(&b->expected, at)) || are_close(one, other))
            continue;
        if ((!are_close(one, right) && may_be_garbage(&a->got, at)) ||
            (!are_close(other, right) && may_be_garbage(&b->got, at)))
            return false;
        differ = true;
    }
    return differ;
}

static int new_operator(const Behaviour *before, const Behaviour *after) {
    for (int op = 0; op < op_count(); op++)
        if (after->traits.ops[op] && !before->traits.ops[op])
            return op;
    return -1;
}

Slippage slippage_judge(const Behaviour *before, const Behaviour *after, ReduceStep step) {
    unsigned gained = after->traits.edges & ~before->traits.edges;
    if (gained & 1U << EDGE_EMPTY)
        return SLIPPAGE_LIKELY;
    if (step == STEP_STRUCTURE || step == STEP_DETAIL)
        return SLIPPAGE_NONE;
    if (before->verdict != after->verdict)
        return SLIPPAGE_LIKELY;
    if (step == STEP_OPERATOR)
        return new_operator(before, after) < 0 ? SLIPPAGE_NONE : SLIPPAGE_UNLESS_GENERAL;
    return contradict(before, after) ? SLIPPAGE_LIKELY : SLIPPAGE_NONE;
}

int slippage_controls(Arena *arena, const Behaviour *before, const Behaviour *after,
                      const Case *candidate, CheckedCase **controls) {
    int op = new_operator(before, after), count = 0;
    const OpGroup groups[] = {OPS[op].group, GROUP_ARRANGE};
    *controls = NULL;
    for (int i = 0; i < COUNT_OF(groups) && count == 0; i++) {
        for (int other = 0; other < op_count() && count < MOST_CONTROLS; other++) {
            Variant variant;
            if (OPS[other].group == groups[i] && !before->traits.ops[other] &&
                !after->traits.ops[other] &&
                variant_with_operator(arena, candidate, (OpId)op, (OpId)other, &variant))
                ARENA_PUSH(arena, *controls, count,
                           (CheckedCase){variant.subject, variant.expectation});
        }
    }
    return count;
}
