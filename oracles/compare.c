#include "oracles/compare.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { SHOWN_ELEMENTS = 5 };

// One tensor that is being judged, and the words for its two sides.
typedef struct {
    Arena *arena;
    const Program *program;
    int run;
    const char *opening, *expected_word, *got_word;
    bool in_input;
    int position;
    bool by_estimates; // or else by the intervals alone
} Subject;

static bool float_accepted(const Expected *expected, int64_t at, double got) {
    double wanted = tensor_float(&expected->tensor, at);
    // Even one that was only moved: a compiler may flush its constants, or convert on the way.
    if (got == 0 && fabs(wanted) < DTYPES[expected->tensor.dtype].smallest_normal)
        return true;
    if (expected->bounds) {
        Bound bound = isinf(got) ? expected->bounds[at] : bound_finite_part(expected->bounds[at]);
        return isnan(got) ? bound.nan : bound.low <= got && got <= bound.high;
    }
    return got == wanted || (isnan(got) && isnan(wanted));
}

bool compare_accepts(const Expected *expected, const Tensor *got, int64_t at) {
    return dtype_is_float(got->dtype) ? float_accepted(expected, at, tensor_float(got, at))
                                      : tensor_int(got, at) == tensor_int(&expected->tensor, at);
}

static Text open_message(const Subject *subject) {
    Text text = {subject->arena};
    text_printf(&text, "%srun %d, ", subject->opening, subject->run + 1);
    if (subject->in_input)
        text_printf(&text, "input %s afterwards: ",
                    program_input_name(subject->program, subject->position));
    else
        text_printf(&text, "output %d: ", subject->position + 1);
    return text;
}

static Difference differs(const Subject *subject, Verdict verdict, const Text *message) {
    return (Difference){verdict, subject->in_input, subject->position, text_string(message),
                        subject->by_estimates};
}

static Difference differs_in(const Subject *subject, Verdict verdict, const char *what,
                             const char *expected, const char *got) {
    Text text = open_message(subject);
    text_printf(&text, "%s differs: %s %s, %s %s", what, subject->expected_word, expected,
                subject->got_word, got);
    return differs(subject, verdict, &text);
}

static void show_element(Text *text, const Subject *subject, const Expected *expected,
                         const Tensor *got, int64_t at) {
    text_printf(text, "\n  %s %s ", position_text(subject->arena, &got->shape, at),
                subject->expected_word);
    tensor_print_element(text, &expected->tensor, at);
    Bound bound = expected->bounds ? bound_finite_part(expected->bounds[at]) : (Bound){0};
    int digits = got->dtype == DTYPE_FLOAT64 ? 17 : 9;
    if (bound.low < bound.high)
        text_printf(text, " (%.*g to %.*g%s%s)", digits, bound.low, digits, bound.high,
                    bound.finite_width > 0 ? ", or an overflow" : "", bound.nan ? ", or nan" : "");
    text_printf(text, ", %s ", subject->got_word);
    tensor_print_element(text, got, at);
}

static Difference compare_values(const Subject *subject, const Expected *expected,
                                 const Tensor *got) {
    int64_t count = tensor_count(got), wrong = 0;
    Text lines = {subject->arena};
    for (int64_t at = 0; at < count; at++)
        if (!compare_accepts(expected, got, at) && wrong++ < SHOWN_ELEMENTS)
            show_element(&lines, subject, expected, got, at);
    if (wrong == 0)
        return (Difference){VERDICT_PASS};
    Text text = open_message(subject);
    text_printf(&text, "%" PRId64 " of %" PRId64 " elements differ%s%s", wrong, count,
                subject->by_estimates ? ", by stochastic arithmetic" : "", text_string(&lines));
    return differs(subject, VERDICT_WRONG_VALUE, &text);
}

static Difference compare_tensor(const Subject *subject, const Expected *expected,
                                 const Tensor *got) {
    if (!subject->by_estimates && !(expected = expected_by_intervals(expected)))
        return (Difference){VERDICT_PASS};
    const Tensor *wanted = &expected->tensor;
    if (got->dtype != wanted->dtype)
        return differs_in(subject, VERDICT_WRONG_DTYPE, "the dtype", dtype_name(wanted->dtype),
                          dtype_name(got->dtype));
    if (!shape_equal(&got->shape, &wanted->shape))
        return differs_in(subject, VERDICT_WRONG_SHAPE, "the shape",
                          shape_text(subject->arena, &wanted->shape),
                          shape_text(subject->arena, &got->shape));
    if (memcmp(got->data, wanted->data, tensor_bytes(got)) == 0)
        return (Difference){VERDICT_PASS};
    return compare_values(subject, expected, got);
}

static Difference compare_outputs(Subject subject, const RunExpectation *expected,
                                  const Tensor *outputs, int count) {
    int wanted = subject.program->output_count;
    if (count != wanted)
        return (Difference){
            VERDICT_WRONG_SHAPE,
            .message =
                arena_printf(subject.arena, "%srun %d: the number of outputs differs: %s %d, %s %d",
                             subject.opening, subject.run + 1, subject.expected_word, wanted,
                             subject.got_word, count)};
    Difference difference = {VERDICT_PASS};
    for (; subject.position < count && difference.verdict == VERDICT_PASS; subject.position++)
        difference = compare_tensor(&subject, &expected->outputs[subject.position],
                                    &outputs[subject.position]);
    return difference;
}

// An entry without data is not compared.
static Difference compare_inputs(Subject subject, const RunExpectation *expected,
                                 const Tensor *inputs) {
    Difference difference = {VERDICT_PASS};
    subject.in_input = true;
    for (; subject.position < subject.program->input_count && difference.verdict == VERDICT_PASS;
         subject.position++)
        if (inputs[subject.position].data)
            difference = compare_tensor(&subject, &expected->inputs_after[subject.position],
                                        &inputs[subject.position]);
    return difference;
}

// The intervals come first, since they are proof.
static Difference compare_run(Subject subject, const RunExpectation *expected, bool has_outputs,
                              const RunResult *result) {
    Difference difference = {VERDICT_PASS};
    for (int round = 0; round <= expected->estimated && difference.verdict == VERDICT_PASS;
         round++) {
        subject.by_estimates = round > 0;
        if (has_outputs)
            difference = compare_outputs(subject, expected, result->outputs, result->output_count);
        if (difference.verdict == VERDICT_PASS)
            difference = compare_inputs(subject, expected, result->inputs_after);
    }
    return difference;
}

Difference compare_stored(Arena *arena, const Case *subject, const Expectation *expectation,
                          int run) {
    const Run *stored = &subject->runs[run];
    Subject judged = {arena,      &subject->program,
                      run,        "the reference interpreter disagrees with the stored outputs: ",
                      "expected", "stored"};
    Tensor *inputs = ARENA_ARRAY(arena, Tensor, subject->program.input_count);
    for (int i = 0; i < subject->program.input_count; i++) {
        if (stored->mutated && stored->mutated[i].data)
            inputs[i] = stored->mutated[i];
        else if (stored->outputs)
            inputs[i] = stored->inputs[i];
    }
    return compare_run(judged, &expectation->runs[run], stored->outputs != NULL,
                       &(RunResult){stored->output_count, stored->outputs, inputs});
}

Difference compare_result(Arena *arena, const Case *subject, const Expectation *expectation,
                          int run, const RunResult *result) {
    Subject judged = {arena, &subject->program, run, "", "expected", "got"};
    return compare_run(judged, &expectation->runs[run], true, result);
}
