// Which failures count as one finding.
#include "harness/triage/duplicate_filter.h"
#include "oracles/survey.h"
#include "reports/signature.h"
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

static const char *title_of(Arena *arena, Outcome outcome, OpId op, unsigned edges) {
    Traits traits = {.edges = edges};
    traits.ops[op] = true;
    return signature_make(arena, "cpu", false, &outcome, &traits).title;
}

static void the_guilty_pass_is_a_part_of_the_signature(void **state) {
    Outcome outcome = {VERDICT_WRONG_VALUE, .message = "", .layer = "fuse"};
    assert_string_equal(title_of(*state, outcome, OP_FLIP, 0), "[fuse] wrong-value: flip");
    outcome.layer = LAYER_UNOPTIMIZED;
    assert_string_equal(title_of(*state, outcome, OP_FLIP, 0), "wrong-value: flip");
}

static void a_wrong_result_is_the_same_whoever_notices_it(void **state) {
    Outcome outcome = {VERDICT_WRONG_VALUE, .phase = "run", .message = "never written"};
    assert_string_equal(title_of(*state, outcome, OP_SUM, 0), "wrong-value: sum");
}

static void operators_do_not_split_a_bug_of_the_memory_planner(void **state) {
    Outcome wrong = {VERDICT_WRONG_SHAPE, .message = "", .layer = "memory"};
    Outcome crash = {VERDICT_CRASH, .phase = "run", .message = "SIGSEGV", .layer = "memory"};
    const char *title = title_of(*state, wrong, OP_CAT, 0);
    assert_string_equal(title, title_of(*state, crash, OP_PAD, 0));
    assert_string_not_equal(title, title_of(*state, wrong, OP_CAT, 1U << EDGE_BOOL));
    crash.phase = "memory";
    assert_string_not_equal(title, title_of(*state, crash, OP_CAT, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(the_guilty_pass_is_a_part_of_the_signature),
        ARENA_TEST(a_wrong_result_is_the_same_whoever_notices_it),
        ARENA_TEST(operators_do_not_split_a_bug_of_the_memory_planner),
        ARENA_TEST(repeats_get_cheaper_but_are_always_sampled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
