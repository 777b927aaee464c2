#include "oracles/digest.h"

#include <inttypes.h>
#include <math.h>

#include "oracles/compare.h"

// The last bits of a float may differ between processors. The value alone would then miss a small
// error that grows, and the error alone a change that is small beside the right value.
enum { VALUE_BITS = 16, ERROR_BITS = 4 };

static void add_rounded(Text *digest, double value, int bits) {
    if (!isfinite(value)) {
        text_add(digest, isnan(value) ? " nan" : value > 0 ? " inf" : " -inf");
        return;
    }
    int exponent;
    double fraction = frexp(value, &exponent);
    fraction = frexp(ldexp(round(ldexp(fraction, bits)), exponent - bits), &exponent);
    text_printf(digest, " %.0fp%d", ldexp(fraction, bits) + 0.0, exponent);
}

static void add_element(Text *digest, const Expected *expected, const Tensor *got, int64_t at) {
    if (!dtype_is_float(got->dtype)) {
        text_printf(digest, " %" PRId64, tensor_int(got, at));
        return;
    }
    add_rounded(digest, tensor_float(got, at), VALUE_BITS);
    add_rounded(digest, tensor_float(got, at) - tensor_float(&expected->tensor, at), ERROR_BITS);
}

// After many roundings, processors differ even in which elements are wrong, but hardly in the sum
// of the errors.
static void add_total_error(Text *digest, const char *name, const Expected *expected,
                            const Tensor *got) {
    double total = 0;
    for (int64_t at = 0, count = tensor_count(got); at < count; at++)
        if (!compare_accepts(expected, got, at))
            total += fabs(tensor_float(got, at) - tensor_float(&expected->tensor, at));
    if (total == 0)
        return;
    text_printf(digest, "%s is off by", name);
    add_rounded(digest, total, ERROR_BITS);
    text_add_char(digest, '\n');
}

// Where the dtype or the shape is wrong, the elements have nothing to be held against, and may well
// come from beyond a buffer.
static void add_tensor(Text *digest, const char *name, bool by_estimates, const Expected *expected,
                       const Tensor *got) {
    if (!by_estimates && !(expected = expected_by_intervals(expected)))
        return;
    if (got->dtype != expected->tensor.dtype ||
        !shape_equal(&got->shape, &expected->tensor.shape)) {
        text_printf(digest, "%s %s%s\n", name, dtype_name(got->dtype),
                    shape_text(digest->arena, &got->shape));
        return;
    }
    if (expected->estimated && dtype_is_float(got->dtype)) {
        add_total_error(digest, name, expected, got);
        return;
    }
    for (int64_t at = 0, count = tensor_count(got); at < count; at++) {
        if (compare_accepts(expected, got, at))
            continue;
        text_printf(digest, "%s[%" PRId64 "]", name, at);
        add_element(digest, expected, got, at);
        text_add_char(digest, '\n');
    }
}

void digest_add_run(Text *digest, const Case *subject, const Expectation *expectation, int run,
                    const RunResult *result) {
    const RunExpectation *expected = &expectation->runs[run];
    const Program *program = &subject->program;
    bool by_estimates = expected->estimated &&
                        compare_result(digest->arena, subject, expectation, run, result).estimated;
    if (result->output_count != program->output_count)
        text_printf(digest, "run %d: %d outputs\n", run, result->output_count);
    for (int i = 0; i < result->output_count && i < program->output_count; i++)
        add_tensor(digest, arena_printf(digest->arena, "run %d output %d", run, i), by_estimates,
                   &expected->outputs[i], &result->outputs[i]);
    for (int i = 0; i < program->input_count; i++)
        if (result->inputs_after[i].data)
            add_tensor(digest, arena_printf(digest->arena, "run %d input %d", run, i), by_estimates,
                       &expected->inputs_after[i], &result->inputs_after[i]);
}
