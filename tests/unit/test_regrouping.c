// A factor that is folded into the weights of a product passes, and nothing else does.
#include <math.h>

#include "oracles/regrouping.h"
#include "tests/support/cases.h"
#include "tests/support/testing.h"

static Verdict verdict_of(Arena *arena, const char *json, double got) {
    Case subject = test_case(arena, json);
    Expectation expectation;
    Diagnostic diagnostic;
    assert_ok(reference_expect_deeply(arena, &subject, &expectation, &diagnostic), &diagnostic);
    Tensor output = tensor_copy(arena, &expectation.runs[0].outputs[0].tensor);
    tensor_set_float(&output, 0, got);
    RunResult given = {1, &output, subject.runs[0].inputs};
    assert_int_equal(compare_result(arena, &subject, &expectation, 0, &given).verdict,
                     VERDICT_WRONG_VALUE);
    return compare_regrouped(arena, &subject, &expectation, 0, &given).verdict;
}

// The terms of x @ w are 3.75 * 1.25, 2.5 * -1.75 and 1.25 * -0.25, and their sum is 0.
static const char *on_terms_that_cancel(Arena *arena, const char *dtype, const char *result) {
    return arena_printf(
        arena,
        "{`edgewise`: 1, `inputs`: [`x: %s[3]`, `w: %s[3]`], `program`: [`return %s`], `runs`: "
        "[{`inputs`: {`x`: {`shape`: [3], `data`: [3.75, 2.5, 1.25]},"
        "`w`: {`shape`: [3], `data`: [1.25, -1.75, -0.25]}}}]}",
        dtype, dtype, result);
}

static Verdict verdict_on(Arena *arena, const char *dtype, const char *result, double got) {
    return verdict_of(arena, on_terms_that_cancel(arena, dtype, result), got);
}

static double folded(float factor) {
    float w[] = {1.25f * factor, -1.75f * factor, -0.25f * factor};
    return 3.75 * w[0] + 2.5 * w[1] + 1.25 * w[2];
}

static void a_folded_factor_passes(void **state) {
    assert_int_equal(verdict_on(*state, "float32", "(x @ w) * 0.3", folded(0.3f)), VERDICT_PASS);
    assert_int_equal(verdict_on(*state, "float32", "(x @ w) / 3", folded(1 / 3.0f)), VERDICT_PASS);
}

// (3 * w) * x is rounded once, and 3 * (w * x) twice.
static void a_short_factor_may_leave_a_product_of_long_numbers(void **state) {
    static const char CASE[] =
        "{`edgewise`: 1, `inputs`: [`x: float32[1]`, `w: float32[1]`], `program`: "
        "[`return (w * %s) @ x`], `runs`: [{`inputs`: {`x`: {`shape`: [1], `data`: [7.86]},"
        "`w`: {`shape`: [1], `data`: [-0.625]}}}]}";
    assert_int_equal(verdict_of(*state, arena_printf(*state, CASE, "3"), -0.625f * 7.86f * 3),
                     VERDICT_PASS);
    assert_int_equal(
        verdict_of(*state, arena_printf(*state, CASE, "4"), nextafterf(-2.5f * 7.86f, 0) + 2e-6f),
        VERDICT_WRONG_VALUE);
}

static void a_larger_error_fails(void **state) {
    assert_int_equal(verdict_on(*state, "float32", "(x @ w) * 0.3", 1e-5), VERDICT_WRONG_VALUE);
}

static void exact_arithmetic_gets_no_allowance(void **state) {
    static const char *const EXACT[] = {"x @ w", "(x @ w) * 1.5 + 0", "(x * w).sum() * 0.3"};
    for (int i = 0; i < COUNT_OF(EXACT); i++)
        assert_int_equal(verdict_on(*state, "float32", EXACT[i], 1e-8), VERDICT_WRONG_VALUE);
}

static void vague_bounds_give_no_pass(void **state) {
    assert_int_equal(verdict_on(*state, "float16", "(x @ w) * 30.3 + 1", 1.125),
                     VERDICT_INCONCLUSIVE);
}

// The floor is of a whole number, which the wider bounds would straddle.
static void a_jump_elsewhere_makes_no_rounding_wrong(void **state) {
    const char *result = "(x @ w) * 0.3 + (x[0] * 0 + 4097.0 + 1).floor().long() * 0";
    assert_int_equal(verdict_on(*state, "float32", result, folded(0.3f)), VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict_on(*state, "float32", result, 1e-4), VERDICT_WRONG_VALUE);
}

static void a_jump_after_a_folded_factor_may_go_either_way(void **state) {
    assert_int_equal(verdict_on(*state, "float32", "((x @ w) / 3 != 0) * 5.0", 5),
                     VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict_on(*state, "float32", "((x @ w) / 4 != 0) * 5.0", 5),
                     VERDICT_WRONG_VALUE);
    assert_int_equal(verdict_on(*state, "float32", "((x @ w) / 3 > 1) * 5.0", 5),
                     VERDICT_WRONG_VALUE);
}

// The first output has an element too many.
static Verdict verdict_on_shape(Arena *arena, const char *results) {
    Case subject = test_case(arena, on_terms_that_cancel(arena, "float32", results));
    Expectation expectation;
    Diagnostic diagnostic;
    assert_ok(reference_expect_deeply(arena, &subject, &expectation, &diagnostic), &diagnostic);
    const Expected *right = expectation.runs[0].outputs;
    Tensor outputs[] = {subject.runs[0].inputs[0], right[1].tensor};
    RunResult given = {2, outputs, subject.runs[0].inputs};
    return compare_regrouped(arena, &subject, &expectation, 0, &given).verdict;
}

static void only_a_shape_that_hangs_on_such_a_jump_is_excused(void **state) {
    assert_int_equal(verdict_on_shape(*state, "x[x > 2 - ((x @ w) / 3 > 0) * 1.0], x"),
                     VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict_on_shape(*state, "x[x > 2], (x @ w) / 3 > 0"), VERDICT_WRONG_SHAPE);
    assert_int_equal(verdict_on_shape(*state, "x[:2] * ((x @ w) / 3 > 0), x"), VERDICT_WRONG_SHAPE);
}

static void only_a_huge_operand_may_overflow(void **state) {
    assert_int_equal(verdict_on(*state, "float32", "(x * 8e37 * 0.25) @ w", NAN),
                     VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict_on(*state, "float32", "(x * 0.25) @ w", NAN), VERDICT_WRONG_VALUE);
    assert_int_equal(verdict_on(*state, "float32", "(x @ w) / 2e-38", NAN), VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict_on(*state, "float32", "(x @ w + 1) / 0", NAN), VERDICT_WRONG_VALUE);
}

static void a_jump_elsewhere_makes_no_overflow_wrong(void **state) {
    const char *result = "(x * 8e37 * 0.25) @ w + (x[0] * 0 + 4097.0 + 1).floor().long() * 0";
    assert_int_equal(verdict_on(*state, "float32", result, NAN), VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict_on(*state, "float32", result, 1e36), VERDICT_WRONG_VALUE);
}

static void a_fused_norm_may_round_its_mean(void **state) {
    const char *norm = "((x[1:2] - x[1:].mean() - 0.625) / (x * x).mean().sqrt())";
    assert_int_equal(verdict_on(*state, "float32", norm, 4e-8), VERDICT_PASS);
    assert_int_equal(verdict_on(*state, "float32", norm, 1e-5), VERDICT_WRONG_VALUE);
    assert_int_equal(verdict_on(*state, "float32", "x[1:].mean() - 1.875", 4e-8),
                     VERDICT_WRONG_VALUE);
}

static void a_fused_softplus_has_the_error_of_softplus(void **state) {
    static const char *const SPELLED[] = {"(x[0] * -8).exp().log1p()",
                                          "((x[0] * -8).exp() + 1).log()"};
    for (int i = 0; i < COUNT_OF(SPELLED); i++) {
        assert_int_equal(verdict_on(*state, "float32", SPELLED[i], 2e-6), VERDICT_PASS);
        assert_int_equal(verdict_on(*state, "float32", SPELLED[i], 2e-5), VERDICT_WRONG_VALUE);
    }
    assert_int_equal(verdict_on(*state, "float32", "(x[0] * 0).log1p()", 2e-6),
                     VERDICT_WRONG_VALUE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_folded_factor_passes),
        ARENA_TEST(a_short_factor_may_leave_a_product_of_long_numbers),
        ARENA_TEST(a_larger_error_fails),
        ARENA_TEST(exact_arithmetic_gets_no_allowance),
        ARENA_TEST(vague_bounds_give_no_pass),
        ARENA_TEST(a_jump_elsewhere_makes_no_rounding_wrong),
        ARENA_TEST(a_jump_after_a_folded_factor_may_go_either_way),
        ARENA_TEST(only_a_shape_that_hangs_on_such_a_jump_is_excused),
        ARENA_TEST(only_a_huge_operand_may_overflow),
        ARENA_TEST(a_jump_elsewhere_makes_no_overflow_wrong),
        ARENA_TEST(a_fused_norm_may_round_its_mean),
        ARENA_TEST(a_fused_softplus_has_the_error_of_softplus),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
