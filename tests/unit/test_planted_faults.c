// Each planted fault against each founding case: it shows where it should, and nowhere else.
#include <signal.h>

#include "backends/compiler/compiler.h"
#include "backends/faults/faults.h"
#include "backends/faults/passes.h"
#include "tests/support/cases.h"
#include "tests/support/compiling.h"
#include "tests/support/testing.h"

static Verdict verdict_of_run(Job *job, const ExtraPass *fault, int run) {
    if (test_signal_of_run(job, fault, run) == SIGSEGV)
        return VERDICT_CRASH;
    RunResult result;
    if (!test_compile_and_run(job, fault, run, &result))
        return job->verdict;
    const Tensor *wanted = job->subject->runs[run].outputs;
    for (int i = 0; i < result.output_count; i++) {
        if (!shape_equal(&wanted[i].shape, &result.outputs[i].shape))
            return VERDICT_WRONG_SHAPE;
        if (!tensor_identical(&wanted[i], &result.outputs[i]))
            return VERDICT_WRONG_VALUE;
    }
    return VERDICT_PASS;
}

static Verdict verdict_of(Arena *arena, const char *name, const char *fault_name) {
    Case subject = test_case_load(arena, arena_printf(arena, "corpus/founding/%s.json", name));
    Job job = test_job(arena, &subject);
    Faults faults;
    Diagnostic diagnostic;
    assert_ok(fault_find(fault_name, &faults, &diagnostic), &diagnostic);
    Verdict verdict = VERDICT_PASS;
    for (int run = 0; run < subject.run_count && verdict == VERDICT_PASS; run++)
        verdict = verdict_of_run(&job, faults.first, run);
    return verdict;
}

static void each_fault_fails_its_own_cases_only(void **state) {
    // By fault, in the table's order; what is left out passes.
    static const struct {
        const char *name;
        Verdict verdicts[4];
    } CASES[] = {
        {"mask-read", {VERDICT_ERROR, VERDICT_WRONG_SHAPE}},
        {"bool-buffer", {[1] = VERDICT_WRONG_VALUE}},
        {"empty-read", {VERDICT_PASS}},
        {"empty-write", {[2] = VERDICT_CRASH}},
        {"empty-write-constant", {[2] = VERDICT_CRASH}},
        {"empty-write-other-dims-dynamic", {[2] = VERDICT_CRASH}},
        {"empty-write-at-run-time", {[3] = VERDICT_WRONG_VALUE}},
        {"empty-write-from-own-size", {[3] = VERDICT_WRONG_VALUE}},
    };

    for (int i = 0; i < COUNT_OF(CASES); i++) {
        assert_int_equal(verdict_of(*state, CASES[i].name, NULL), VERDICT_PASS);
        for (int k = 0; k < COUNT_OF(CASES->verdicts); k++) {
            Verdict verdict = verdict_of(*state, CASES[i].name, fault_info(k)->name);
            if (verdict != CASES[i].verdicts[k])
                test_fail("%s with %s: %s", CASES[i].name, fault_info(k)->name,
                          verdict_name(verdict));
        }
    }
}

static void showing_a_case_survives_a_fault_that_crashes(void **state) {
    Case subject = test_case_load(*state, "corpus/founding/empty-write.json");
    Diagnostic diagnostic;
    assert_null(compiler_show(*state, &subject, "c", &(BackendConfig){.fault = "empty-write-crash"},
                              false, &diagnostic));
    assert_contains(diagnostic.message, "crashes the compiler");
    assert_null(compiler_show(*state, &subject, "c", &(BackendConfig){.fault = "no-such-fault"},
                              false, &diagnostic));
    assert_contains(diagnostic.message, "no fault 'no-such-fault'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(each_fault_fails_its_own_cases_only),
        ARENA_TEST(showing_a_case_survives_a_fault_that_crashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
