#include "harness/triage/baseline.h"

#include "harness/exec/observe.h"
#include "oracles/regrouping.h"
#include "reports/signature.h"

static bool has_form_of(const Tensor *tensor, const Tensor *other) {
    return tensor->dtype == other->dtype && shape_equal(&tensor->shape, &other->shape);
}

// An input that a backend does not hand back has no data.
static bool is_no_worse(const Expected *expected, const Tensor *own, const Tensor *theirs) {
    if (!own->data)
        return true;
    bool is_comparable = theirs->data && has_form_of(own, theirs);
    if (!has_form_of(own, &expected->tensor))
        return is_comparable;
    for (int64_t at = 0, count = tensor_count(own); at < count; at++)
        if (!compare_accepts(expected, own, at) &&
            (!is_comparable || compare_accepts(expected, theirs, at)))
            return false;
    return true;
}

static bool run_is_no_worse(const Program *program, const RunExpectation *expected,
                            const RunResult *own, const RunResult *theirs) {
    if (own->output_count != program->output_count || theirs->output_count != own->output_count)
        return own->output_count == theirs->output_count;
    for (int i = 0; i < program->output_count; i++)
        if (!is_no_worse(&expected->outputs[i], &own->outputs[i], &theirs->outputs[i]))
            return false;
    for (int i = 0; i < program->input_count; i++)
        if (!is_no_worse(&expected->inputs_after[i], &own->inputs_after[i],
                         &theirs->inputs_after[i]))
            return false;
    return true;
}

// An old bug in one element must not excuse a new one in another. The wrong values themselves are
// not compared, since they may be garbage.
static bool results_are_no_worse(Arena *arena, const CheckedCase *checked, const Execution *own,
                                 const Execution *theirs) {
    const Case *subject = &checked->subject;
    for (int run = 0, sent = 0; sent < own->result_count; run++) {
        const RunExpectation *expected = &checked->expectation.runs[run];
        if (expected->inconclusive)
            continue;
        const RunResult *result = &own->results[sent++];
        if (verdict_is_divergence(
                compare_regrouped(arena, subject, &checked->expectation, run, result).verdict) &&
            (sent > theirs->result_count ||
             !run_is_no_worse(&subject->program, expected, result, &theirs->results[sent - 1])))
            return false;
    }
    return true;
}

bool baseline_shares(Sandbox *baseline, Arena *arena, const CheckedCase *checked,
                     const Execution *own, bool *shares, Diagnostic *diagnostic) {
    Execution theirs;
    *shares = false;
    if (!observe_backend(baseline, arena, checked, &theirs, diagnostic))
        return diagnose_within(diagnostic, "--baseline");
    if (theirs.outcome.verdict == VERDICT_INTERNAL)
        return diagnose(diagnostic, "--baseline %s: %s", baseline->target->label,
                        theirs.outcome.message);
    bool is_alike = verdict_is_wrong_result(own->outcome.verdict)
                        ? verdict_is_wrong_result(theirs.outcome.verdict)
                        : signature_same_symptom(arena, &own->outcome, &theirs.outcome);
    *shares = is_alike && results_are_no_worse(arena, checked, own, &theirs);
    // A wrong result may come of a wild write.
    baseline->fresh |= verdict_is_wrong_result(theirs.outcome.verdict);
    return true;
}

bool baseline_shares_with(Sandbox *baseline, Sandbox *sandbox, Arena *arena,
                          const CheckedCase *checked, bool *shares, Diagnostic *diagnostic) {
    Execution own;
    *shares = false;
    return observe_backend(sandbox, arena, checked, &own, diagnostic) &&
           (!verdict_is_divergence(own.outcome.verdict) ||
            baseline_shares(baseline, arena, checked, &own, shares, diagnostic));
}
