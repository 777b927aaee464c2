// A truncated quotient may be off by one only where it is nearly whole.
#include "oracles/quotients.h"
#include "tests/support/cases.h"
#include "tests/support/testing.h"

// The quotients are 1 and 2.5. Element `at` of the output `output` is set to `got`.
static Verdict verdict_of(Arena *arena, const char *results, int output, int at, double got) {
    Case subject = test_case(
        arena,
        arena_printf(arena,
                     "{`edgewise`: 1, `inputs`: [`x: float32[2]`, `y: float32[2]`], `program`: "
                     "[`q = torch.div(x, y, rounding_mode='trunc')`, `return %s`], `runs`: "
                     "[{`inputs`: {`x`: {`shape`: [2], `data`: [1.71875, 7.5]},"
                     "`y`: {`shape`: [2], `data`: [1.71875, 3]}}}]}",
                     results));
    Expectation expectation;
    Diagnostic diagnostic;
    assert_ok(reference_expect_deeply(arena, &subject, &expectation, &diagnostic), &diagnostic);
    int count = subject.program.output_count;
    Tensor *outputs = ARENA_ARRAY(arena, Tensor, count);
    for (int i = 0; i < count; i++)
        outputs[i] = tensor_copy(arena, &expectation.runs[0].outputs[i].tensor);
    tensor_set_float(&outputs[output], at, got);
    RunResult given = {count, outputs, subject.runs[0].inputs};
    Difference difference = compare_result(arena, &subject, &expectation, 0, &given);
    assert_int_equal(difference.verdict, VERDICT_WRONG_VALUE);
    return quotients_excuse(arena, &subject, 0, &given, difference).verdict;
}

static void a_whole_quotient_may_fall_short(void **state) {
    assert_int_equal(verdict_of(*state, "q", 0, 0, 0), VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict_of(*state, "q * 3", 0, 0, 0), VERDICT_INCONCLUSIVE);
}

static void any_other_error_stands(void **state) {
    assert_int_equal(verdict_of(*state, "q", 0, 0, 2), VERDICT_WRONG_VALUE);
    assert_int_equal(verdict_of(*state, "q", 0, 1, 1), VERDICT_WRONG_VALUE);
    assert_int_equal(verdict_of(*state, "q, -x", 1, 0, 0), VERDICT_WRONG_VALUE);
}

static void a_jump_excuses_only_what_hangs_on_it(void **state) {
    assert_int_equal(verdict_of(*state, "(q > 0).float(), -x", 0, 0, 0), VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict_of(*state, "(q > 0).float(), -x", 1, 0, 0), VERDICT_WRONG_VALUE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_whole_quotient_may_fall_short),
        ARENA_TEST(any_other_error_stands),
        ARENA_TEST(a_jump_excuses_only_what_hangs_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
