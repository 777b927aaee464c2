// Titles, and the report for a compiler's tracker.

#include <string.h>

#include "oracles/survey.h"
#include "reports/bug_report.h"
#include "reports/finding.h"
#include "reports/title.h"
#include "tests/support/cases.h"
#include "tests/support/testing.h"

static void a_title_has_the_operator_the_symptom_and_what_the_bug_needs(void **state) {
    Traits traits = {.edges = 1U << EDGE_EMPTY, .needs_dtype = true, .dtype = DTYPE_INT32};
    traits.ops[OP_CUMSUM] = true;
    Outcome outcome = {VERDICT_WRONG_VALUE, .message = "run 1", .culprit = "Scan"};
    assert_string_equal(
        title_make(*state, &outcome, &traits, "fast=on"),
        "cumsum returns wrong values on int32 and an empty tensor, with fast=on (fault in Scan)");
}

static void a_title_prefers_the_operators_that_say_most(void **state) {
    Traits traits = {0};
    traits.ops[OP_ADD] = traits.ops[OP_RESHAPE] = traits.ops[OP_PERMUTE] = true;
    traits.ops[OP_CAT] = traits.ops[OP_TRIL] = true;
    Outcome outcome = {VERDICT_ERROR, "compile", "ValueError: no\nmore", .culprit = "Tril"};
    assert_string_equal(title_make(*state, &outcome, &traits, ""),
                        "tril, cat and add fail in compile (fault in Tril): ValueError: no");
}

static const char *title_of_unreduced(Arena *arena, const char *result) {
    Case subject = test_case_of_two_runs(arena, "int32", result, 0, "");
    Finding finding = {.backend = "aoti", .outcome = {VERDICT_ERROR, "compile", "no"}};
    return finding_signature(arena, &finding, &subject).title;
}

static void before_a_reduction_only_a_short_program_is_named_and_no_edge(void **state) {
    assert_string_equal(title_of_unreduced(*state, "x.flip(0).cumsum(0)"),
                        "cumsum and flip fail in compile: no");
    assert_string_equal(title_of_unreduced(*state, "x.flip(0).cumsum(0).abs().tril()"),
                        "a program that is not reduced fails in compile: no");
}

static void a_long_message_is_cut_between_characters(void **state) {
    Text message = {*state};
    text_add(&message, "x");
    for (int i = 0; i < 80; i++)
        text_add(&message, "\xc3\xa9");
    Outcome outcome = {VERDICT_CRASH, "run", text_string(&message)};
    const char *title = title_make(*state, &outcome, NULL, "");
    assert_contains(title, "not reduced crashes in run: x");
    assert_contains(title, "\xc3\xa9 ...");
}

static const char *report_on(Arena *arena, const char *backend, const char *message) {
    Case subject = test_case(arena, "{`edgewise`: 1, `inputs`: [`x: float32[1]`], "
                                    "`program`: [`return -x`], `runs`: [{`inputs`: "
                                    "{`x`: {`shape`: [1], `data`: [1]}}}]}");
    Outcome outcome = {VERDICT_ERROR, "compile", message, .culprit = "CULPRIT"};
    return bug_report_markdown(arena, &(BugReport){backend, "VERSION", &subject, &outcome, "SCRIPT",
                                                   "python repro.py", "TRACEBACK", "3.11", "SYSTEM",
                                                   "PROCESSOR"});
}

static void every_report_has_every_fact_in_the_order_of_its_template(void **state) {
    static const char *const ORDERS[][6] = {
        {"inductor:freezing=on", "CULPRIT", "SCRIPT", "TRACEBACK", "VERSION", "PROCESSOR"},
        {"torch-onnx", "CULPRIT", "SCRIPT", "TRACEBACK", "VERSION", "PROCESSOR"},
        {"onnxruntime", "CULPRIT", "SCRIPT", "TRACEBACK", "VERSION", "PROCESSOR"},
        {"tvm", "CULPRIT", "TRACEBACK", "VERSION", "PROCESSOR", "SCRIPT"},
        {"iree", "CULPRIT", "TRACEBACK", "SCRIPT", "VERSION", "PROCESSOR"},
        {"openvino", "VERSION", "PROCESSOR", "CULPRIT", "SCRIPT", "TRACEBACK"},
        {"./tvm.py", "CULPRIT", "SCRIPT", "TRACEBACK", "VERSION", "PROCESSOR"},
    };
    for (int i = 0; i < COUNT_OF(ORDERS); i++) {
        const char *rest = strchr(report_on(*state, ORDERS[i][0], "no"), '\n');
        for (int k = 1; k < COUNT_OF(ORDERS[i]); k++) {
            assert_contains(rest, ORDERS[i][k]);
            rest = strstr(rest, ORDERS[i][k]);
        }
    }
}

static void a_message_in_the_title_stays_text(void **state) {
    assert_contains(report_on(*state, "tvm", "<b>@all"),
                    "# `[Bug] neg fails in compile (fault in CULPRIT): <b>@all`\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_title_has_the_operator_the_symptom_and_what_the_bug_needs),
        ARENA_TEST(a_title_prefers_the_operators_that_say_most),
        ARENA_TEST(before_a_reduction_only_a_short_program_is_named_and_no_edge),
        ARENA_TEST(a_long_message_is_cut_between_characters),
        ARENA_TEST(every_report_has_every_fact_in_the_order_of_its_template),
        ARENA_TEST(a_message_in_the_title_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
