// The stored conformance suite has every cell, and each case is what its name says.
#include "tests/support/cases.h"
#include "tests/support/conformance.h"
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
    assert_int_equal(test_case_paths(*state, "corpus/conformance").count, cells);
}

int main(void) {
    const struct CMUnitTest tests[] = {ARENA_TEST(every_operator_meets_every_edge_that_applies)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
