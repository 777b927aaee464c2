// Where the reference has an answer for a view that is defined by strides, and where it has none.
#include "oracles/reference.h"
#include "tests/support/cases.h"
#include "tests/support/testing.h"

// The first output's elements, or why there are none, for x = [[1, 2, 3], [4, 5, 6]].
static const char *outcome_of(Arena *arena, const char *program, const Layout *layout) {
    Case subject = test_case(
        arena, arena_printf(arena,
                            "{`edgewise`: 1, `inputs`: [`x: int32[2, 3]`], `program`: [%s], `runs`:"
                            "[{`inputs`: {`x`: {`shape`: [2, 3], `data`: [1, 2, 3, 4, 5, 6]}}}]}",
                            program));
    subject.program.inputs[0].layout = layout;
    Expectation expectation;
    Diagnostic diagnostic;
    if (!reference_expect(arena, &subject, &expectation, &diagnostic))
        return arena_printf(arena, "invalid: %s", diagnostic.message);
    if (expectation.runs[0].inconclusive)
        return arena_printf(arena, "inconclusive: %s", expectation.runs[0].inconclusive);
    const Tensor *tensor = &expectation.runs[0].outputs[0].tensor;
    Text text = {arena};
    for (int64_t at = 0; at < tensor_count(tensor); at++)
        text_printf(&text, "%s%lld", at ? " " : "", (long long)tensor_int(tensor, at));
    return text_string(&text);
}

static void assert_fails(Arena *arena, const char *program, const char *kind, const char *reason) {
    const char *outcome = outcome_of(arena, program, NULL);
    assert_contains(outcome, kind);
    assert_contains(outcome, reason);
}

static void as_strided_reads_beyond_its_operand_but_not_in_gaps(void **state) {
    const char *program = "`return x[:, ::2].as_strided((2,), (1,))`";
    assert_string_equal(outcome_of(*state, program, NULL), "1 2");
    assert_contains(outcome_of(*state, program, &(Layout){{0, 1}, {1, 2}}), "gaps");
    assert_string_equal(
        outcome_of(*state, "`return x.as_strided((2,), (2,))`", &(Layout){{0, 1}, {1, 2}}), "1 2");
    assert_fails(*state, "`return x.as_strided((2,), (3,), 3)`", "invalid", "beyond the end");
}

static void an_offset_into_what_may_be_a_copy_has_no_answer(void **state) {
    assert_string_equal(outcome_of(*state, "`return x[1].reshape(3).as_strided((2,), (2,))`", NULL),
                        "4 6");
    assert_fails(*state, "`return x[1].reshape(3).as_strided((2,), (1,), 0)`", "inconclusive",
                 "does not promise");
}

static void only_windows_that_are_apart_can_be_written(void **state) {
    assert_string_equal(outcome_of(*state, "`x.unfold(1, 1, 2).neg_()`, `return x`", NULL),
                        "-1 2 -3 -4 5 -6");
    assert_fails(*state, "`x.unfold(1, 2, 1).neg_()`, `return x`", "inconclusive",
                 "overlaps itself");
}

static void a_view_of_another_width_needs_strides_that_fit(void **state) {
    assert_string_equal(outcome_of(*state, "`return x[1].view(torch.int16)`", NULL), "4 0 5 0 6 0");
    assert_string_equal(outcome_of(*state, "`return x[1, 1:].view(torch.int64)`", NULL),
                        "25769803781");
    assert_fails(*state, "`return x[1, :2].view(torch.int64)`", "invalid", "multiples of 2");
    assert_fails(*state, "`return x.t().view(torch.int16)`", "invalid", "stride 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(as_strided_reads_beyond_its_operand_but_not_in_gaps),
        ARENA_TEST(an_offset_into_what_may_be_a_copy_has_no_answer),
        ARENA_TEST(only_windows_that_are_apart_can_be_written),
        ARENA_TEST(a_view_of_another_width_needs_strides_that_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
