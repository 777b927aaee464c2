// The stored conformance suite has every cell, and each case is what its name says.
#include "tests/support/cases.h"
#include "tests/support/conformance.h"
#include "tests/support/generating.h"
#include "tests/support/testing.h"

static void every_operator_meets_every_edge_that_applies(void **state) {
    int cells = 0;
    for (OpId op = 0; op < (OpId)op_count(); op++) {
        for (int column = 0; column < COLUMN_COUNT; column++) {
            if (!conformance_applies(op, column))
                continue;
            const char *name = conformance_name(*state, op, column);
            Case subject =
                test_case_load(*state, arena_printf(*state, "corpus/conformance/%s", name));
            Survey survey = survey_case(*state, &subject);
            if (!conformance_fills(&survey, op, column))
                test_fail("%s is not that operator alone on that edge", name);
            assert_contains(subject.recorded_by ? subject.recorded_by : "", "torch 2.14.1 eager");
            cells++;
        }
    }
    assert_true(cells > op_count());
}

static void note_call(void *context, const Expr *call) {
    bool *called = context;
    called[op_named(OPS[call->op].name, strlen(OPS[call->op].name))] = true;
}

static void note_recorded_calls(Lines paths, bool *called) {
    for (int i = 0; i < paths.count; i++) {
        Arena arena = {0};
        Case subject = test_case_load(&arena, paths.lines[i]);
        if (subject.recorded_by && strstr(subject.recorded_by, "eager"))
            test_visit_calls(&subject.program, note_call, called);
        arena_free(&arena);
    }
}

// A wrong body would mislead the reference and the included compiler alike.
static void every_composite_has_a_case_from_pytorch(void **state) {
    bool called[MAX_OPS] = {0};
    note_recorded_calls(test_case_paths(*state, "corpus"), called);
    note_recorded_calls(test_case_paths(*state, "tests/targets/pytorch-only"), called);

    Text missing = {*state};
    for (int op = PRIMITIVE_COUNT; op < op_count(); op++)
        if (!called[op_named(OPS[op].name, strlen(OPS[op].name))])
            text_printf(&missing, " %s", OPS[op].name);
    assert_string_equal(text_string(&missing), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {ARENA_TEST(every_operator_meets_every_edge_that_applies),
                                       ARENA_TEST(every_composite_has_a_case_from_pytorch)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
