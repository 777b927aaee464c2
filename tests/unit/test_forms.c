// The form of a failing part, by which triage knows a repeat.
#include "harness/triage/repeats.h"
#include "tests/support/cases.h"
#include "tests/support/testing.h"

static uint64_t form_of_scatter(Arena *arena, const char *reduction) {
    Case subject =
        test_case(arena, arena_printf(arena,
                                      "{`edgewise`: 1, `inputs`: [`x: float32[1]`, `i: int64[1]`], "
                                      "`program`: [`return x.scatter_reduce(0, i, x, '%s')`], "
                                      "`runs`: [{`inputs`: {`x`: {`shape`: [1], `data`: [1]}, "
                                      "`i`: {`shape`: [1], `data`: [0]}}}]}",
                                      reduction));
    return repeats_form(arena, 0, &subject, &(Outcome){VERDICT_WRONG_VALUE, .message = ""});
}

static void words_that_begin_alike_are_different_forms(void **state) {
    assert_true(form_of_scatter(*state, "amax") == form_of_scatter(*state, "amax"));
    assert_true(form_of_scatter(*state, "amax") != form_of_scatter(*state, "amin"));
}

int main(void) {
    const struct CMUnitTest tests[] = {ARENA_TEST(words_that_begin_alike_are_different_forms)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
