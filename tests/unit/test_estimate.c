// The second oracle on every operator, and on programs where samples may mislead.
#include <math.h>

#include "corpus/case/case_file.h"
#include "generators/random.h"
#include "oracles/compare.h"
#include "oracles/digest.h"
#include "oracles/estimate.h"
#include "oracles/narrowing/forgive.h"
#include "tests/support/compiling.h"
#include "tests/support/generating.h"
#include "tests/support/testing.h"

enum { GENERATED_CASES = 1000, COUNT = 500 };

static void assert_accepts(Arena *arena, const Case *subject, const Expectation *expectation,
                           const RunResult *result) {
    Difference difference = compare_result(arena, subject, expectation, 0, result);
    if (difference.verdict != VERDICT_PASS)
        test_fail("%s\n%s", difference.message, case_encode(arena, subject));
}

// The reference's own answer, which is rounded at each step, is that of a correct compiler.
static void it_agrees_with_the_intervals_on_generated_cases(void **state) {
    GeneratorOptions options = test_options((GeneratorFlags){0});
    int undecided = 0;
    for (int index = 0; index < GENERATED_CASES; index++) {
        Arena *arena = *state;
        arena_reset(arena);
        Generated made = test_generate(arena, &options, 1, index);
        const Case *subject = &made.subject;
        RunExpectation estimate = {0};
        if (estimate_run(&(Evaluation){{arena}}, &subject->program, subject->runs, &estimate) !=
            STATUS_OK) {
            undecided++;
            continue;
        }
        RunResult result = expectation_result(arena, subject, made.expectation.runs);
        assert_accepts(arena, subject, &(Expectation){&estimate}, &result);
    }
    assert_in_range(undecided, 0, GENERATED_CASES / 100);
}

typedef struct {
    Case subject;
    Expectation expectation;
} Deep;

// Its intervals grow to thousands of times the size of x, which hardly changes.
static const char BLUR[] = "x = x * 2.1 - x * 1.1";

// `blurs` times BLUR on numbers from 1 to 2, and then `ending`.
static Deep deep_case(Arena *arena, DType dtype, int blurs, const char *ending) {
    Source source = {0};
    ARENA_PUSH(arena, source.inputs.lines, source.inputs.count,
               arena_printf(arena, "x0: %s[%d]", dtype_name(dtype), COUNT));
    for (int i = -1; i <= blurs; i++)
        ARENA_PUSH(arena, source.program.lines, source.program.count,
                   i < 0       ? "x = x0"
                   : i < blurs ? BLUR
                               : ending);
    Run *run = ARENA_NEW(arena, Run);
    run->inputs = ARENA_NEW(arena, Tensor);
    *run->inputs = tensor_new(arena, dtype, &(Shape){1, {COUNT}});
    Random random = random_seeded(1, 0);
    for (int at = 0; at < COUNT; at++)
        tensor_set_float(run->inputs, at, 1 + (double)(random_next(&random) >> 11) * 0x1p-53);
    Deep deep = {{.run_count = 1, .runs = run}};
    Diagnostic diagnostic;
    assert_ok(program_parse(arena, &source, &deep.subject.program, &diagnostic) &&
                  reference_expect_deeply(arena, &deep.subject, &deep.expectation, &diagnostic),
              &diagnostic);
    return deep;
}

static Deep blurred(Arena *arena, const char *ending) {
    return deep_case(arena, DTYPE_FLOAT32, 20, ending);
}

static RunResult compiled_result(Arena *arena, const Deep *deep) {
    Job job = test_job(arena, &deep->subject);
    RunResult result;
    if (!test_compile_and_run(&job, NULL, 0, &result))
        test_fail("%s", job.message);
    return result;
}

static bool is_sharp(Arena *arena, const Deep *deep) {
    return !deep->expectation.runs[0].inconclusive &&
           !expectation_vague(arena, &deep->subject, &deep->expectation);
}

static Difference judged(Arena *arena, const Deep *deep, const RunResult *result) {
    return compare_result(arena, &deep->subject, &deep->expectation, 0, result);
}

static void one_element_that_is_off_by_a_thousandth_is_wrong(void **state) {
    for (DType dtype = DTYPE_FLOAT32; dtype <= DTYPE_FLOAT64; dtype++) {
        Deep deep = deep_case(*state, dtype, 40, "return x.exp()");
        assert_true(deep.expectation.runs[0].estimated && is_sharp(*state, &deep));
        RunResult result = compiled_result(*state, &deep);
        assert_accepts(*state, &deep.subject, &deep.expectation, &result);
        tensor_set_float(result.outputs, 7, 1.001 * tensor_float(result.outputs, 7));
        Difference difference = judged(*state, &deep, &result);
        assert_true(difference.estimated);
        assert_contains(difference.message, "1 of 500 elements differ, by stochastic arithmetic");
    }
}

// In each, x - x0 is nothing but rounding errors.
static void no_kink_or_cancellation_raises_an_alarm(void **state) {
    static const char *const RESULTS[] = {
        "(x - x0).relu()",
        "(x - x0 - 3e-6).relu() * 1e6",
        "(x - x0).clamp(1e-6, 2e-6)",
        "((x - x0 - 2e-6) * 1e9).tanh()",
        "(x - x0) ** 2",
        "(x - x0).abs().sqrt()",
        "(x - x0).relu().log()",
        "x.exp() - x0.exp()",
        "torch.maximum(x, x0 + 2e-6) - x0",
    };
    for (int i = 0; i < COUNT_OF(RESULTS); i++) {
        Deep deep = blurred(*state, arena_printf(*state, "return %s", RESULTS[i]));
        assert_null(deep.expectation.runs[0].inconclusive);
        RunResult result = compiled_result(*state, &deep);
        assert_accepts(*state, &deep.subject, &deep.expectation, &result);
    }
}

static void a_jump_is_decided_only_from_afar(void **state) {
    static const char *const NEAR[] = {"x > x0", "x > x0 + 1e-5", "(x - x0).argmax()",
                                       "(x - x0 + 1e-5).floor()", "x[x > x0 - 1e-5]"};
    static const char *const FAR[] = {"x > x0 + 0.01", "(x - x0 + 0.01).floor()",
                                      "x[x > x0 - 0.01]", "x[:9].argmax()", "x[:9].argsort()"};
    for (int i = 0; i < COUNT_OF(NEAR); i++) {
        Deep near = blurred(*state, arena_printf(*state, "return %s", NEAR[i]));
        assert_contains(near.expectation.runs[0].inconclusive, "straddle");
        Deep far = blurred(*state, arena_printf(*state, "return %s", FAR[i]));
        assert_true(is_sharp(*state, &far));
        RunResult result = compiled_result(*state, &far);
        assert_accepts(*state, &far.subject, &far.expectation, &result);
    }
}

// Equal terms all round the same way, so the error of a plain loop grows with their number.
static void a_long_sum_may_be_sequential_or_exact(void **state) {
    enum { TERMS = 50000 };
    Deep deep = blurred(*state, "return (x[0] * 0.1).expand(50000).sum()");
    assert_true(is_sharp(*state, &deep));
    RunResult result = compiled_result(*state, &deep);
    float term = (float)tensor_float(deep.subject.runs->inputs, 0) * 0.1F, sum = 0;
    for (int at = 0; at < TERMS; at++)
        sum += term;
    tensor_set_float(result.outputs, 0, sum);
    assert_accepts(*state, &deep.subject, &deep.expectation, &result);
    tensor_set_float(result.outputs, 0, (double)term * TERMS);
    assert_accepts(*state, &deep.subject, &deep.expectation, &result);
}

static void an_overflow_on_the_way_leaves_two_answers(void **state) {
    Deep deep = deep_case(*state, DTYPE_FLOAT32, 0, "return (x[0] + 95).exp().log()");
    assert_true(is_sharp(*state, &deep));
    RunResult result = compiled_result(*state, &deep);
    double truth = tensor_float(deep.subject.runs->inputs, 0) + 95;
    const double answers[] = {truth, INFINITY, truth * 1.01, 1e30, -INFINITY, NAN};
    for (int i = 0; i < COUNT_OF(answers); i++) {
        tensor_set_float(result.outputs, 0, answers[i]);
        assert_int_equal(judged(*state, &deep, &result).verdict == VERDICT_PASS, i < 2);
    }
}

static void a_result_that_is_mostly_noise_never_passes(void **state) {
    static const char *const RESULTS[] = {"(x - x0) * 1e6", "(x - x0) * 1e4 + x",
                                          "((x - x0) * 1e4 + x) * 1e-9"};
    for (int i = 0; i < COUNT_OF(RESULTS); i++) {
        Deep deep = blurred(*state, arena_printf(*state, "return %s", RESULTS[i]));
        assert_contains(expectation_vague(*state, &deep.subject, &deep.expectation),
                        "even by stochastic arithmetic");
    }
}

static void scale(Tensor *tensor, double factor) {
    for (int64_t at = 0; at < tensor_count(tensor); at++)
        tensor_set_float(tensor, at, factor * tensor_float(tensor, at));
}

static const char *digest_when_scaled(Arena *arena, const Deep *deep, double factor) {
    RunResult result = compiled_result(arena, deep);
    scale(result.outputs, factor);
    Text digest = {arena};
    digest_add_run(&digest, &deep->subject, &deep->expectation, 0, &result);
    return text_string(&digest);
}

static void a_digest_ignores_noise_and_keeps_what_the_intervals_say(void **state) {
    Deep deep = blurred(*state, "return x"), shallow = deep;
    assert_true(reference_expect(*state, &shallow.subject, &shallow.expectation, &(Diagnostic){0}));
    assert_string_equal(digest_when_scaled(*state, &deep, 1), "");
    const char *digest = digest_when_scaled(*state, &deep, 1.01);
    assert_string_equal(digest, digest_when_scaled(*state, &deep, 1.010001));
    assert_string_not_equal(digest, digest_when_scaled(*state, &deep, 1.02));
    assert_string_equal(digest_when_scaled(*state, &deep, 1e9),
                        digest_when_scaled(*state, &shallow, 1e9));
}

static void narrowing_explains_only_the_error_of_float32(void **state) {
    Deep wide = deep_case(*state, DTYPE_FLOAT64, 40, "return x.sqrt()");
    Deep narrow = deep_case(*state, DTYPE_FLOAT32, 40, "return x.sqrt().double()");
    RunResult result = compiled_result(*state, &narrow);
    result.inputs_after = wide.subject.runs->inputs;
    assert_int_equal(judged(*state, &wide, &result).verdict, VERDICT_WRONG_VALUE);
    RunResult rest = forgive_narrowing(*state, &wide.subject, &wide.expectation, 0, &result);
    assert_accepts(*state, &wide.subject, &wide.expectation, &rest);
    scale(result.outputs, 1.01);
    rest = forgive_narrowing(*state, &wide.subject, &wide.expectation, 0, &result);
    assert_int_equal(judged(*state, &wide, &rest).verdict, VERDICT_WRONG_VALUE);
}

static void the_bounds_repeat(void **state) {
    Deep one = blurred(*state, "return x"), other = blurred(*state, "return x");
    for (int at = 0; at < COUNT; at++)
        assert_true(one.expectation.runs->outputs->bounds[at].high ==
                    other.expectation.runs->outputs->bounds[at].high);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(it_agrees_with_the_intervals_on_generated_cases),
        ARENA_TEST(one_element_that_is_off_by_a_thousandth_is_wrong),
        ARENA_TEST(no_kink_or_cancellation_raises_an_alarm),
        ARENA_TEST(a_jump_is_decided_only_from_afar),
        ARENA_TEST(a_long_sum_may_be_sequential_or_exact),
        ARENA_TEST(an_overflow_on_the_way_leaves_two_answers),
        ARENA_TEST(a_result_that_is_mostly_noise_never_passes),
        ARENA_TEST(a_digest_ignores_noise_and_keeps_what_the_intervals_say),
        ARENA_TEST(narrowing_explains_only_the_error_of_float32),
        ARENA_TEST(the_bounds_repeat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
