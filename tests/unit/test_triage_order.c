// In what order triage takes its steps, and its failures when more wait than it has time for.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/campaign/triage_budget.h"
#include "harness/triage/triage.h"
#include "tests/support/cases.h"
#include "tests/support/testing.h"

static bool holds(const Job *job, OpId op) {
    return traits_present(job->arena, job->subject).ops[op];
}

static void *slow_open(const BackendConfig *config, Diagnostic *diagnostic) {
    (void)config, (void)diagnostic;
    return calloc(1, 1);
}

static bool slow_compile(void *session, Job *job) {
    (void)session;
    return !holds(job, OP_FLIP) || job_fail(job, VERDICT_ERROR, "no flip");
}

// Both cumsum and neg lose the outputs.
static bool slow_run(void *session, Job *job, int run, RunResult *result) {
    (void)session;
    Expectation expectation;
    if (!reference_expect(job->arena, job->subject, &expectation, &(Diagnostic){0}))
        return false;
    *result = expectation_result(job->arena, job->subject, &expectation.runs[run]);
    if (holds(job, OP_CUMSUM) || holds(job, OP_NEG))
        result->output_count = 0;
    return true;
}

static void slow_inquire(void *session, Job *job, Verdict verdict, const char *message) {
    (void)session, (void)verdict, (void)message;
    if (holds(job, OP_CUMSUM))
        job->attach(job, TEXT_CULPRIT, "the scan");
}

static const Backend SLOW = {.name = "slow",
                             .slow = true,
                             .open = slow_open,
                             .compile = slow_compile,
                             .run = slow_run,
                             .inquire = slow_inquire,
                             .close = free};

static TriageResult triaged_on(Arena *arena, const Backend *backend, const char *call,
                               bool is_hurried) {
    const char *json = arena_printf(
        arena,
        "{`edgewise`: 1, `inputs`: [`x: float64[6]`], `program`: [`y = x.abs()`, `return y.%s`], "
        "`runs`: [{`inputs`: {`x`: {`shape`: [6], `data`: [1, 2, 3, 4, 5, 6]}}}]}",
        call);
    const Target target = {backend, .label = backend->name, 60};
    Sandbox sandbox = {&target};
    Pending failure = {.subject = test_case(arena, json), {VERDICT_WRONG_SHAPE}};
    const Triage triage = {arena, &sandbox, .deadline = INFINITY, .runs_again = true,
                           .is_hurried = is_hurried};
    TriageResult result;
    Diagnostic diagnostic;
    assert_ok(triage_run(&triage, &failure, &result, &diagnostic), &diagnostic);
    sandbox_stop(&sandbox);
    result.id = arena_printf(arena, "%s", result.id);
    return result;
}

static TriageResult triaged(Arena *arena, const char *call, bool is_hurried) {
    return triaged_on(arena, &SLOW, call, is_hurried);
}

static int64_t elements_of(const TriageResult *result) {
    const Case *subject = &result->subject;
    return subject->program.input_count ? tensor_count(&subject->runs[0].inputs[0]) : 0;
}

static void a_hurried_finding_has_the_id_that_its_whole_reduction_gives(void **state) {
    TriageResult rough = triaged(*state, "cumsum(0)", true),
                 whole = triaged(*state, "cumsum(0)", false);
    assert_int_equal(rough.end, TRIAGE_GROUPED);
    assert_true(finding_is_rough(&rough.finding));
    assert_int_equal(program_operator_count(&rough.subject.program), 1);
    assert_int_equal(whole.end, TRIAGE_FOUND);
    assert_true(elements_of(&whole) < elements_of(&rough));
    assert_string_equal(rough.id, whole.id);
}

static void without_a_culprit_it_is_reduced_to_the_end(void **state) {
    TriageResult hurried = triaged(*state, "neg()", true), whole = triaged(*state, "neg()", false);
    assert_int_equal(hurried.end, TRIAGE_FOUND);
    assert_true(hurried.finding.reduced);
    assert_int_equal(elements_of(&hurried), elements_of(&whole));
    assert_string_equal(hurried.id, whole.id);
}

static void an_error_is_announced_with_only_the_code_that_it_needs(void **state) {
    TriageResult result = triaged(*state, "flip(0).exp()", false);
    assert_int_equal(result.end, TRIAGE_GROUPED);
    assert_int_equal(result.outcome.verdict, VERDICT_ERROR);
    assert_int_equal(program_operator_count(&result.subject.program), 1);
    assert_int_equal(elements_of(&result), 6);
}

// masked_fill is wrong, and a sum of its result raises an error, as in the body of nansum.
static bool fast_run(void *session, Job *job, int run, RunResult *result) {
    bool fills = holds(job, OP_MASKED_FILL);
    if (holds(job, op_named("nansum", strlen("nansum"))) || (fills && holds(job, OP_SUM)))
        return job_fail(job, VERDICT_ERROR, "bad operand");
    bool ran = slow_run(session, job, run, result);
    result->output_count = fills ? 0 : result->output_count;
    return ran;
}

static void an_error_in_a_composite_is_traced_to_its_wrong_result(void **state) {
    static const Backend FAST = {
        .name = "fast", .open = slow_open, .compile = slow_compile, .run = fast_run, .close = free};
    TriageResult result = triaged_on(*state, &FAST, "nansum()", false);
    assert_int_equal(result.outcome.verdict, VERDICT_WRONG_SHAPE);
    assert_int_equal(program_operator_count(&result.subject.program), 1);
}

static const char *order_after(Arena *arena, TriageSeconds spent, const char *first) {
    const char *names[] = {first, "1b", "2c", "3d", "9e"};
    triage_budget_bring_forward(&spent, names, COUNT_OF(names));
    return arena_printf(arena, "%s %s %s %s %s", names[0], names[1], names[2], names[3], names[4]);
}

static void wrong_results_do_not_keep_crashes_and_errors_waiting_for_ever(void **state) {
    assert_string_equal(order_after(*state, (TriageSeconds){0, 0}, "1a"), "1a 1b 2c 3d 9e");
    assert_string_equal(order_after(*state, (TriageSeconds){90, 10}, "1a"), "2c 1a 1b 3d 9e");
    assert_string_equal(order_after(*state, (TriageSeconds){70, 30}, "1a"), "1a 1b 2c 3d 9e");
    assert_string_equal(order_after(*state, (TriageSeconds){90, 10}, "0a"), "0a 1b 2c 3d 9e");
}

static void a_long_campaign_works_off_its_queue_before_it_ends(void **state) {
    (void)state;
    assert_int_equal(triage_budget_excess(5000, 0, 600, 100), 0);
    assert_int_equal(triage_budget_excess(500, 0, 3600, INFINITY), 0);
    assert_int_equal(triage_budget_excess(700, 0, 3600, INFINITY), 100);
    assert_int_equal(triage_budget_excess(500, 0, 3600, 1000), 200);
    assert_int_equal(triage_budget_excess(20, 0, 3600, 0), 20);
}

static void a_backlog_leaves_half_of_the_time_to_new_cases(void **state) {
    (void)state;
    assert_int_equal(triage_budget_excess(5000, 1700, 3600, 1000), 100);
    assert_int_equal(triage_budget_excess(5000, 1900, 3600, 1000), 0);
}

static void an_announced_error_is_reduced_before_the_data_of_a_wrong_result(void **state) {
    Folder folder;
    Diagnostic diagnostic;
    Lines names;
    assert_ok(folder_open(&folder, test_path(state, "night"), &diagnostic), &diagnostic);
    Pending pending = {.subject =
                           test_case(*state, "{`edgewise`: 1, `inputs`: [], `program`: "
                                             "[`return torch.ones(1)`], `runs`: [{`inputs`: {}}]}"),
                       {VERDICT_WRONG_VALUE, .message = "wrong"},
                       .finding = "0123456789ab"};
    assert_ok(queue_add(*state, &folder, &pending, false, &diagnostic), &diagnostic);
    pending.outcome.verdict = VERDICT_ERROR;
    assert_ok(queue_add(*state, &folder, &pending, false, &diagnostic), &diagnostic);
    assert_ok(queue_list(*state, &folder, &names, &diagnostic), &diagnostic);
    folder_close(&folder);
    assert_int_equal(names.count, 2);
    assert_string_equal(names.lines[0], pending.name);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_hurried_finding_has_the_id_that_its_whole_reduction_gives),
        ARENA_TEST(without_a_culprit_it_is_reduced_to_the_end),
        ARENA_TEST(an_error_is_announced_with_only_the_code_that_it_needs),
        ARENA_TEST(an_error_in_a_composite_is_traced_to_its_wrong_result),
        ARENA_TEST(wrong_results_do_not_keep_crashes_and_errors_waiting_for_ever),
        ARENA_TEST(a_long_campaign_works_off_its_queue_before_it_ends),
        ARENA_TEST(a_backlog_leaves_half_of_the_time_to_new_cases),
        ARENA_TEST(an_announced_error_is_reduced_before_the_data_of_a_wrong_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
