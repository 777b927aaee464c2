// A backend's child process, and the verdicts on what it does.
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "corpus/case/files.h"
#include "harness/exec/judge.h"
#include "harness/support/process.h"
#include "harness/triage/confirm.h"
#include "reports/signature.h"
#include "tests/support/cases.h"
#include "tests/support/mock_backend.h"
#include "tests/support/testing.h"

static const double PATIENT = 60, IMPATIENT = 0.3;

// Two runs. A divisor of 0 makes the first inconclusive.
static CheckedCase checked_case_of(Arena *arena, MockDeed first, int divisor, MockDeed second) {
    CheckedCase checked = {
        test_case(arena, arena_printf(arena,
                                      "{`edgewise`: 1, `inputs`: [`x: int64[1]`, `d: int64[]`],"
                                      " `program`: [`return x // d`], `runs`: ["
                                      "{`inputs`: {`x`: {`shape`: [1], `data`: [%d]},"
                                      "            `d`: {`shape`: [], `data`: [%d]}}},"
                                      "{`inputs`: {`x`: {`shape`: [1], `data`: [%d]},"
                                      "            `d`: {`shape`: [], `data`: [1]}}}]}",
                                      first, divisor, second))};
    Diagnostic diagnostic;
    assert_ok(reference_expect(arena, &checked.subject, &checked.expectation, &diagnostic),
              &diagnostic);
    return checked;
}

static Outcome judge(Sandbox *sandbox, Arena *arena, CheckedCase checked) {
    Outcome outcome;
    Diagnostic diagnostic;
    assert_ok(judge_case(sandbox, arena, &checked, &outcome, &diagnostic), &diagnostic);
    return outcome;
}

static Outcome provoke(Sandbox *sandbox, Arena *arena, MockDeed deed) {
    return judge(sandbox, arena, checked_case_of(arena, MOCK_BEHAVE, 1, deed));
}

static void stop_and_leave_nothing(Sandbox *sandbox) {
    sandbox_stop(sandbox);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    assert_int_equal(errno, ECHILD);
}

// The verdict on `deed`, after which the sandbox must serve the next case as if nothing had been.
static Outcome survive(Arena *arena, double timeout, MockDeed deed, Verdict verdict) {
    Target target = *mock_target(arena, timeout, NULL, NULL);
    Sandbox sandbox = {&target};
    Outcome outcome = provoke(&sandbox, arena, deed);
    assert_string_equal(verdict_name(outcome.verdict), verdict_name(verdict));
    target.timeout_seconds = PATIENT;
    assert_int_equal(provoke(&sandbox, arena, MOCK_BEHAVE).verdict, VERDICT_PASS);
    stop_and_leave_nothing(&sandbox);
    return outcome;
}

static void one_child_serves_many_cases(void **state) {
    Sandbox sandbox = {mock_target(*state, PATIENT, NULL, NULL)};
    assert_int_equal(provoke(&sandbox, *state, MOCK_BEHAVE).verdict, VERDICT_PASS);
    pid_t child = sandbox.child.pid;
    assert_int_equal(provoke(&sandbox, *state, MOCK_WRONG).verdict, VERDICT_WRONG_VALUE);
    assert_int_equal(provoke(&sandbox, *state, MOCK_REFUSE).verdict, VERDICT_ERROR);
    assert_int_equal(provoke(&sandbox, *state, MOCK_UNSUPPORTED).verdict, VERDICT_UNSUPPORTED);
    assert_int_equal(sandbox.child.pid, child);
    assert_string_equal(sandbox.version, "mock 1.0");
    stop_and_leave_nothing(&sandbox);
}

static void a_segfault_has_its_phase_and_the_last_output(void **state) {
    Outcome outcome = survive(*state, PATIENT, MOCK_SEGFAULT, VERDICT_CRASH);
    assert_string_equal(signature_symptom(*state, &outcome), "crash in lower: killed by SIGSEGV");
    assert_contains(outcome.message, "on stderr\non stdout");
}

static void an_abort_is_known_by_its_last_line(void **state) {
    Outcome outcome = survive(*state, PATIENT, MOCK_ABORT, VERDICT_CRASH);
    assert_string_equal(signature_symptom(*state, &outcome),
                        "crash in run: killed by SIGABRT: assertion failed at N");
}

static void our_own_abort_is_no_finding(void **state) {
    assert_contains(survive(*state, PATIENT, MOCK_OWN_BUG, VERDICT_INTERNAL).message, "is lost");
}

static void exiting_with_success_is_a_crash(void **state) {
    assert_contains(survive(*state, PATIENT, MOCK_EXIT, VERDICT_CRASH).message, "status 0");
}

static void a_hang_is_a_timeout_in_its_phase(void **state) {
    assert_string_equal(survive(*state, IMPATIENT, MOCK_HANG, VERDICT_TIMEOUT).phase, "optimize");
}

static void endless_output_does_not_put_off_the_timeout(void **state) {
    Outcome outcome = survive(*state, IMPATIENT, MOCK_HANG_NOISILY, VERDICT_TIMEOUT);
    assert_contains(outcome.message, "still working");
}

static void the_limit_starts_again_with_each_phase(void **state) {
    survive(*state, 1, MOCK_DAWDLE, VERDICT_PASS);
}

static void a_garbled_reply_is_a_crash(void **state) {
    Outcome outcome = survive(*state, PATIENT, MOCK_GARBLE, VERDICT_CRASH);
    assert_string_equal(signature_symptom(*state, &outcome), "crash in run: sent a garbled reply");
}

static void a_child_killed_between_cases_costs_no_verdict(void **state) {
    Sandbox sandbox = {mock_target(*state, PATIENT, NULL, NULL)};
    provoke(&sandbox, *state, MOCK_BEHAVE);
    assert_int_equal(kill(sandbox.child.pid, SIGKILL), 0);
    assert_int_equal(provoke(&sandbox, *state, MOCK_BEHAVE).verdict, VERDICT_PASS);
    stop_and_leave_nothing(&sandbox);
}

static void a_backend_that_cannot_start_gives_no_verdict(void **state) {
    static const char *const WAYS[][2] = {{"refuse", "no licence; buy one"}, {"crash", "SIGSEGV"}};
    for (int i = 0; i < COUNT_OF(WAYS); i++) {
        Sandbox sandbox = {mock_target(*state, PATIENT, "start", WAYS[i][0])};
        CheckedCase checked = checked_case_of(*state, MOCK_BEHAVE, 1, MOCK_BEHAVE);
        Diagnostic diagnostic;
        assert_false(judge_case(&sandbox, *state, &checked, &(Outcome){0}, &diagnostic));
        assert_contains(diagnostic.message, "backend mock cannot start");
        assert_contains(diagnostic.message, WAYS[i][1]);
        stop_and_leave_nothing(&sandbox);
    }
}

static pid_t await_helper(Arena *arena, const char *file) {
    Text text = {arena};
    for (double end = process_clock() + PATIENT; process_clock() < end; usleep(1000))
        if (file_read(file, 100, &text, &(Diagnostic){0}))
            return (pid_t)strtol(text_string(&text), NULL, 10);
    test_fail("the mock started no helper");
}

static void a_timeout_ends_the_backends_helpers_too(void **state) {
    const char *file = test_path(state, "helper");
    Sandbox sandbox = {mock_target(*state, 1, "file", file)};
    assert_int_equal(provoke(&sandbox, *state, MOCK_HANG_IN_HELPER).verdict, VERDICT_TIMEOUT);
    assert_int_equal(kill(await_helper(*state, file), 0), -1);
    stop_and_leave_nothing(&sandbox);
}

static void killing_the_harness_leaves_no_orphan(void **state) {
    const char *file = test_path(state, "helper");
    prctl(PR_SET_CHILD_SUBREAPER, 1); // the orphans come here, so their end can be seen
    pid_t harness = process_fork(SIGKILL);
    if (harness == 0) {
        provoke(&(Sandbox){mock_target(*state, PATIENT, "file", file)}, *state,
                MOCK_HANG_IN_HELPER);
        _exit(0);
    }
    assert_true(harness > 0);
    await_helper(*state, file);
    assert_int_equal(kill(harness, SIGKILL), 0);
    int ended = 0;
    for (double end = process_clock() + PATIENT; ended < 3 && process_clock() < end; usleep(1000))
        ended += waitpid(-1, NULL, WNOHANG) > 0;
    assert_int_equal(ended, 3); // the harness, the child and the helper
}

static void only_conclusive_runs_are_sent_and_a_divergence_wins(void **state) {
    Arena *arena = *state;
    Sandbox sandbox = {mock_target(arena, PATIENT, NULL, NULL)};
    Outcome outcome = judge(&sandbox, arena, checked_case_of(arena, MOCK_SEGFAULT, 0, MOCK_BEHAVE));
    assert_int_equal(outcome.verdict, VERDICT_INCONCLUSIVE);
    assert_contains(outcome.message, "zero");
    outcome = judge(&sandbox, arena, checked_case_of(arena, MOCK_BEHAVE, 0, MOCK_WRONG));
    assert_int_equal(outcome.verdict, VERDICT_WRONG_VALUE);
    outcome = judge(&sandbox, arena, checked_case_of(arena, MOCK_WRONG, 1, MOCK_UNSUPPORTED));
    assert_int_equal(outcome.verdict, VERDICT_WRONG_VALUE);
    stop_and_leave_nothing(&sandbox);
}

static void a_failure_that_does_not_repeat_is_flaky(void **state) {
    Arena *arena = *state;
    Sandbox sandbox = {mock_target(arena, PATIENT, "file", test_path(state, "once"))};
    for (MockDeed deed = MOCK_WRONG; deed <= MOCK_WRONG_ONCE; deed++) {
        CheckedCase checked = checked_case_of(arena, MOCK_BEHAVE, 1, deed);
        Outcome outcome = judge(&sandbox, arena, checked);
        pid_t first_child = sandbox.child.pid;
        Confirmation confirmation = {.attempts = 2};
        assert_true(
            confirm_failure(&sandbox, arena, &checked, &outcome, &confirmation, &(Diagnostic){0}));
        assert_int_not_equal(sandbox.child.pid, first_child);
        assert_int_equal(outcome.verdict, VERDICT_WRONG_VALUE);
        assert_int_equal(outcome.flaky, deed == MOCK_WRONG_ONCE);
        assert_int_equal(confirmation.repeats, deed == MOCK_WRONG ? 2 : 0);
    }
    stop_and_leave_nothing(&sandbox);
}

static void a_case_larger_than_any_socket_buffer_goes_through(void **state) {
    Arena *arena = *state;
    CheckedCase checked = {test_case(arena,
                                     "{`edgewise`: 1, `inputs`: [`x: int64[n]`], `program`: "
                                     "[`return x`], `runs`: [{`inputs`: {`x`: {`shape`: [1], "
                                     "`data`: [0]}}}]}")};
    Tensor *input = &checked.subject.runs[0].inputs[0];
    *input = tensor_new(arena, DTYPE_INT64, &(Shape){1, {300000}});
    for (int64_t i = 0; i < tensor_count(input); i++)
        tensor_set_int(input, i, i);
    assert_true(reference_expect(arena, &checked.subject, &checked.expectation, &(Diagnostic){0}));
    Sandbox sandbox = {mock_target(arena, PATIENT, NULL, NULL)};
    assert_int_equal(judge(&sandbox, arena, checked).verdict, VERDICT_PASS);
    stop_and_leave_nothing(&sandbox);
}

static void our_abort_in_the_main_process_is_exit_2(void **state) {
    (void)state;
    pid_t pid = process_fork(SIGKILL);
    if (pid == 0) {
        process_catch_bugs(NULL);
        bug("on purpose");
    }
    int status;
    assert_int_equal(waitpid(pid, &status, 0), pid);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), EXIT_TROUBLE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(one_child_serves_many_cases),
        ARENA_TEST(a_segfault_has_its_phase_and_the_last_output),
        ARENA_TEST(an_abort_is_known_by_its_last_line),
        ARENA_TEST(our_own_abort_is_no_finding),
        ARENA_TEST(exiting_with_success_is_a_crash),
        ARENA_TEST(a_hang_is_a_timeout_in_its_phase),
        ARENA_TEST(endless_output_does_not_put_off_the_timeout),
        ARENA_TEST(the_limit_starts_again_with_each_phase),
        ARENA_TEST(a_garbled_reply_is_a_crash),
        ARENA_TEST(a_child_killed_between_cases_costs_no_verdict),
        ARENA_TEST(a_backend_that_cannot_start_gives_no_verdict),
        ARENA_TEST(a_timeout_ends_the_backends_helpers_too),
        ARENA_TEST(killing_the_harness_leaves_no_orphan),
        ARENA_TEST(only_conclusive_runs_are_sent_and_a_divergence_wins),
        ARENA_TEST(a_failure_that_does_not_repeat_is_flaky),
        ARENA_TEST(a_case_larger_than_any_socket_buffer_goes_through),
        ARENA_TEST(our_abort_in_the_main_process_is_exit_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
