// Which failures count as one finding.

#include "oracles/survey.h"
#include "reports/identity.h"
#include "reports/signature.h"
#include "tests/support/testing.h"

static const char *text_of(Arena *arena, Outcome outcome, OpId op, unsigned edges) {
    Traits traits = {.edges = edges};
    traits.ops[op] = true;
    return signature_make(arena, "cpu", false, &outcome, &traits, "").text;
}

static void the_guilty_pass_is_a_part_of_the_signature(void **state) {
    Outcome outcome = {VERDICT_WRONG_VALUE, .message = "", .layer = "fuse"};
    assert_string_equal(text_of(*state, outcome, OP_FLIP, 0), "2|cpu|[fuse] wrong-value: flip");
    outcome.layer = LAYER_UNOPTIMIZED;
    assert_string_equal(text_of(*state, outcome, OP_FLIP, 0), "2|cpu|wrong-value: flip");
}

static void a_wrong_result_is_the_same_whoever_notices_it(void **state) {
    Outcome outcome = {VERDICT_WRONG_VALUE, .phase = "run", .message = "never written"};
    assert_string_equal(text_of(*state, outcome, OP_SUM, 0), "2|cpu|wrong-value: sum");
}

static void operators_do_not_split_a_bug_of_the_memory_planner(void **state) {
    Outcome wrong = {VERDICT_WRONG_SHAPE, .message = "", .layer = "memory"};
    Outcome crash = {VERDICT_CRASH, .phase = "run", .message = "SIGSEGV", .layer = "memory"};
    const char *text = text_of(*state, wrong, OP_CAT, 0);
    assert_string_equal(text, text_of(*state, wrong, OP_PAD, 0));
    assert_string_equal(text_of(*state, crash, OP_CAT, 0), text_of(*state, crash, OP_PAD, 0));
    assert_string_not_equal(text, text_of(*state, crash, OP_CAT, 0));
    assert_string_not_equal(text, text_of(*state, wrong, OP_CAT, 1U << EDGE_BOOL));
    crash.phase = "memory";
    assert_string_not_equal(text, text_of(*state, crash, OP_CAT, 0));
}

static void a_culprit_alone_makes_no_two_failures_one(void **state) {
    const Outcome outcomes[] = {{VERDICT_WRONG_VALUE, .message = "", .culprit = "Neg"},
                                {VERDICT_WRONG_SHAPE, .message = "", .culprit = "Neg"},
                                {VERDICT_ERROR, "compile", "bad operand", .culprit = "Neg"},
                                {VERDICT_ERROR, "compile", "no register", .culprit = "Neg"}};
    for (int i = 0; i < COUNT_OF(outcomes); i++) {
        Signature one = signature_make(*state, "cpu", false, &outcomes[i], &(Traits){0}, "");
        // The id that the first release gave to all of them.
        assert_string_equal(one.broad_id, signature_hash(*state, "2|cpu|fault in Neg"));
        assert_string_equal(one.text, text_of(*state, outcomes[i], OP_NEG, 0));
        for (int other = 0; other < i; other++)
            assert_string_not_equal(one.text, text_of(*state, outcomes[other], OP_NEG, 0));
    }
}

static const char *error_text(Arena *arena, const char *phase, const char *message,
                              const char *culprit) {
    return text_of(arena, (Outcome){VERDICT_ERROR, phase, message, .culprit = culprit}, OP_NEG, 0);
}

static void operators_and_their_mirror_images_do_not_split_an_error(void **state) {
    static const char TEXT[] = "2|cpu|error in run: Max: no Minimum of Max";
    assert_string_equal(error_text(*state, "run", "Min: no Minimum of Max", "Max or Min"), TEXT);
    assert_string_equal(error_text(*state, "run", "Max: no Minimum of Min", "Max or Min (bool)"),
                        TEXT);
    assert_string_equal(error_text(*state, "run", "Max: no Minimum of Max", "Sum (empty)"), TEXT);
    assert_string_equal(error_text(*state, "run", "Max: no Minimum of Max", NULL), TEXT);
    assert_string_not_equal(error_text(*state, "run", "Min: no Minimum of Max", "Sum"), TEXT);
}

static void the_kernel_that_meets_a_faulty_rewrite_does_not_name_it(void **state) {
    const char *text = error_text(*state, "run", "Gather: bad shape", "the optimizer A");
    assert_string_equal(text, error_text(*state, "run", "Scatter: too many", "the optimizer A"));
    assert_string_not_equal(text,
                            error_text(*state, "run", "Gather: bad shape", "the optimizer B"));
    assert_string_not_equal(error_text(*state, "compile", "bad type", "the optimizer A"),
                            error_text(*state, "compile", "no node", "the optimizer A"));
}

static void a_cause_joins_messages_and_phases(void **state) {
    Outcome folded = {VERDICT_ERROR, "compile", "cannot start: mod by 0", .cause = "mod by 0"};
    Outcome run = {VERDICT_ERROR, "run", "Mod node: mod by 0", .cause = "mod by 0"};
    assert_string_equal(text_of(*state, folded, OP_NEG, 0), "2|cpu|error: mod by N");
    assert_string_equal(text_of(*state, run, OP_NEG, 0), "2|cpu|error: mod by N");
    assert_string_equal(signature_make(*state, "cpu", false, &run, NULL, "").narrow_id,
                        signature_hash(*state, "2|cpu|error in run: Mod node: mod by N"));
    folded.culprit = "the optimizer A";
    assert_string_equal(text_of(*state, folded, OP_NEG, 0),
                        "2|cpu|fault in the optimizer A: error: mod by N");
    Outcome wrong = {VERDICT_WRONG_VALUE, .message = "", .cause = "mod by 0"};
    assert_string_equal(text_of(*state, wrong, OP_NEG, 0), "2|cpu|wrong-value: mod by N");
    Outcome crash = {VERDICT_CRASH, "run", "killed by SIGILL", .cause = "mod by 0"};
    assert_string_equal(text_of(*state, crash, OP_NEG, 0), "2|cpu|crash: mod by N");
}

static void the_cause_of_a_wrong_result_counts_instead_of_its_culprit(void **state) {
    Outcome wrong = {VERDICT_WRONG_VALUE, .message = "", .culprit = "Add", .cause = "it clamps"};
    Traits traits = {.dtype = DTYPE_FLOAT16, .needs_dtype = true};
    Signature signature = signature_make(*state, "cpu", false, &wrong, &traits, "threads=4");
    assert_string_equal(signature.text, "2|cpu|wrong-value: it clamps");
    wrong.cause = NULL;
    assert_string_equal(signature.narrow_id,
                        signature_make(*state, "cpu", false, &wrong, &traits, "threads=4").id);
}

static void a_stray_write_to_the_heap_crashes_in_many_words(void **state) {
    const Outcome freed = {VERDICT_CRASH, "compile", "killed by SIGABRT: free(): invalid size"},
                  taken = {VERDICT_CRASH, "run", "killed by SIGABRT\nmalloc(): corrupted top size"},
                  read = {VERDICT_CRASH, "compile", "killed by SIGSEGV in Node"},
                  asserted = {VERDICT_CRASH, "compile", "killed by SIGABRT: Assertion failed"},
                  raised = {VERDICT_ERROR, "compile", "SIGABRT: free(): invalid size"};
    assert_true(signature_may_share_corruption(&freed, &taken));
    assert_true(signature_may_share_corruption(&read, &freed));
    assert_true(signature_may_share_corruption(&freed, &read));
    assert_false(signature_may_share_corruption(&read, &read));
    assert_false(signature_may_share_corruption(&freed, &asserted));
    assert_false(signature_may_share_corruption(&raised, &freed));
    assert_true(identity_carries_over(*state, &(Finding){.outcome = freed}, &taken));
    assert_false(identity_carries_over(*state, &(Finding){.outcome = freed}, &read));
}

static void a_hang_or_a_bare_crash_is_told_by_its_operators(void **state) {
    Outcome hang = {VERDICT_TIMEOUT, "run", "no answer"},
            crash = {VERDICT_CRASH, "compile", "killed by SIGSEGV"};
    assert_string_equal(text_of(*state, hang, OP_NEG, 0), "2|cpu|timeout in run: neg");
    assert_string_equal(text_of(*state, crash, OP_NEG, 0),
                        "2|cpu|crash in compile: killed by SIGSEGV: neg");
    crash.message = "killed by SIGSEGV in fuse";
    assert_string_equal(text_of(*state, crash, OP_NEG, 0),
                        "2|cpu|crash in compile: killed by SIGSEGV in fuse");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(the_guilty_pass_is_a_part_of_the_signature),
        ARENA_TEST(a_wrong_result_is_the_same_whoever_notices_it),
        ARENA_TEST(operators_do_not_split_a_bug_of_the_memory_planner),
        ARENA_TEST(a_culprit_alone_makes_no_two_failures_one),
        ARENA_TEST(operators_and_their_mirror_images_do_not_split_an_error),
        ARENA_TEST(the_kernel_that_meets_a_faulty_rewrite_does_not_name_it),
        ARENA_TEST(a_cause_joins_messages_and_phases),
        ARENA_TEST(the_cause_of_a_wrong_result_counts_instead_of_its_culprit),
        ARENA_TEST(a_stray_write_to_the_heap_crashes_in_many_words),
        ARENA_TEST(a_hang_or_a_bare_crash_is_told_by_its_operators),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
