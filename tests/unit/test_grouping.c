// Which failures count as one finding.
#include "harness/patterns.h"
#include "tests/support/testing.h"

static void repeats_get_cheaper_but_are_always_sampled(void **state) {
    Patterns *patterns = ARENA_NEW(*state, Patterns);
    Traits with = {.ops = {[OP_FLIP] = true, [OP_ADD] = true}},
           without = {.ops = {[OP_ADD] = true}};
    patterns_learn(patterns, &(Pattern){.symptom = 7, .traits = {.ops = {[OP_FLIP] = true}}});
    Pattern *checked;
    int checks = 0, last_check = 0;
    for (int failure = 0; failure < 10000; failure++) {
        if (patterns_presume(patterns, 0, 7, &with, &checked))
            continue;
        checks = ++checked->checks;
        last_check = failure;
    }
    assert_in_range(checks, 20, 50);
    assert_in_range(last_check, 9400, 10000);
    assert_false(patterns_presume(patterns, 0, 7, &without, &checked) || checked);
    assert_false(patterns_presume(patterns, 0, 8, &with, &checked) || checked);
    assert_false(patterns_presume(patterns, 1, 7, &with, &checked) || checked);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(repeats_get_cheaper_but_are_always_sampled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
