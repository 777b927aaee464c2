// Campaigns against backends with known bugs: grouping, flakiness, and trouble of our own.
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/campaign/campaign.h"
#include "harness/exec/reference_backend.h"
#include "oracles/survey.h"
#include "tests/support/mock_backend.h"
#include "tests/support/testing.h"

// The reference, but for what its one option says. The option's key is the bug's name.
typedef struct {
    void *reference;
    BackendOption bug;
    bool spoilt;
} Buggy;

static void *buggy_open(const BackendConfig *config, Diagnostic *diagnostic) {
    Buggy *buggy = calloc(1, sizeof *buggy);
    if (buggy)
        *buggy = (Buggy){REFERENCE_BACKEND.open(config, diagnostic), config->options[0]};
    return buggy;
}

static bool has_bug(const Buggy *buggy, const char *name) {
    return strcmp(buggy->bug.key, name) == 0;
}

static bool uses(Job *job, OpId op) {
    Survey survey = survey_case(job->arena, job->subject);
    for (int i = 0; i < survey.use_count; i++)
        if (survey.uses[i].op == op)
            return true;
    return false;
}

static bool buggy_compile(void *session, Job *job) {
    const Buggy *buggy = session;
    if (has_bug(buggy, "internal"))
        return job_fail(job, VERDICT_INTERNAL, "the emitter is lost");
    if (has_bug(buggy, "refuses") && uses(job, OP_GETITEM))
        return job_fail(job, VERDICT_ERROR, "no index on %%t%d of %s", job->subject->run_count,
                        shape_text(job->arena, &(Shape){job->subject->run_count % MAX_RANK}));
    if (has_bug(buggy, "one culprit") && uses(job, OP_FLIP))
        return job_fail(job, VERDICT_ERROR, "cannot flip");
    if (has_bug(buggy, "lacks an operator") && uses(job, OP_GETITEM))
        return job_fail(job, VERDICT_UNSUPPORTED, "no index in %d runs", job->subject->run_count);
    if (has_bug(buggy, "ends its worker once") && mock_first_time(buggy->bug.value))
        kill(getppid(), SIGKILL);
    if (has_bug(buggy, "is killed once") && mock_first_time(buggy->bug.value))
        raise(SIGKILL);
    if (has_bug(buggy, "hangs once") && mock_first_time(buggy->bug.value))
        pause();
    return REFERENCE_BACKEND.compile(buggy->reference, job);
}

static bool has_two_wrong_operators(const Buggy *buggy) {
    return has_bug(buggy, "two operators") || strstr(buggy->bug.key, "culprit");
}

static bool buggy_run(void *session, Job *job, int run, RunResult *result) {
    Buggy *buggy = session;
    buggy->spoilt |= has_bug(buggy, "spoils its process") && uses(job, OP_CUMSUM);
    bool reads_stale_memory = has_bug(buggy, "reads stale memory") && uses(job, OP_CUMSUM);
    if (reads_stale_memory && mock_first_time(buggy->bug.value))
        return job_fail(job, VERDICT_ERROR, "a position is out of range");
    if (!REFERENCE_BACKEND.run(buggy->reference, job, run, result))
        return false;
    if (buggy->spoilt || reads_stale_memory ||
        (has_two_wrong_operators(buggy) && (uses(job, OP_CUMSUM) || uses(job, OP_TRIL))) ||
        (has_bug(buggy, "wrong once") && mock_first_time(buggy->bug.value))) {
        Shape shape = {MAX_RANK};
        result->outputs[0] = tensor_new(job->arena, result->outputs[0].dtype, &shape);
    }
    return true;
}

static void buggy_inquire(void *session, Job *job, Verdict verdict, const char *message) {
    (void)verdict, (void)message;
    if (has_bug(session, "one culprit"))
        job->attach(job, TEXT_CULPRIT, "the scan");
    if (has_bug(session, "two culprits")) {
        job->attach(job, TEXT_CULPRIT, "a suspect");
        job->attach(job, TEXT_CULPRIT, uses(job, OP_CUMSUM) ? "the scan" : "");
        raise(SIGSEGV);
    }
}

static const Backend BUGGY = {.name = "buggy",
                              .open = buggy_open,
                              .compile = buggy_compile,
                              .run = buggy_run,
                              .close = free,
                              .inquire = buggy_inquire};

typedef struct {
    Tally tally;
    Finding findings[8];
    int finding_count;
} Night;

static Night run_night(void **state, const char *bug_name, uint64_t cases, double timeout) {
    Arena *arena = *state;
    BackendOption option = {bug_name, test_path(state, "happened")};
    Backend backend = BUGGY;
    backend.slow = strstr(bug_name, "culprit") != NULL;
    Target target = {&backend, {1, &option}, "buggy", timeout};
    Plan plan = {{1, &target}, .cases = cases, .shard_count = 1, .jobs = 2};
    if (cases == 0) // only the reruns: this shard has no share of one case
        plan = (Plan){plan.targets, .cases = 1, .shard = 999, .shard_count = 1000, .jobs = 1};
    // The bugs are in primitives, which so few cases would otherwise miss.
    for (int op = PRIMITIVE_COUNT; op < op_count(); op++)
        plan.generator.skip_op[op] = true;
    Night night = {0};
    Folder folder;

    Diagnostic diagnostic;
    assert_ok(folder_open(&folder, test_path(state, "night"), &diagnostic), &diagnostic);
    assert_ok(campaign_run(arena, &plan, &folder, &night.tally, &diagnostic), &diagnostic);
    assert_in_range(folder.catalog.count, 0, COUNT_OF(night.findings));
    for (; night.finding_count < folder.catalog.count; night.finding_count++)
        assert_ok(
            folder_load_finding(arena, &folder,
                                folder.catalog.entries[night.finding_count].finding.signature.id,
                                &(Case){0}, &night.findings[night.finding_count], &diagnostic),
            &diagnostic);
    folder_close(&folder);
    assert_int_equal(night.tally.checkpoint.cases, cases);
    assert_true(cases == 0 || night.tally.checkpoint.next_case == cases);
    return night;
}

static const char *both_texts(Arena *arena, const Night *night) {
    assert_int_equal(night->finding_count, 2);
    return arena_printf(arena, "%s; %s", night->findings[0].signature.text,
                        night->findings[1].signature.text);
}

static void two_bugs_with_one_symptom_are_two_findings(void **state) {
    Night night = run_night(state, "two operators", 600, 60);
    const char *texts = both_texts(*state, &night);
    assert_contains(texts, "wrong-shape: cumsum");
    assert_contains(texts, "wrong-shape: tril");
}

static void one_culprit_is_one_finding_for_each_symptom(void **state) {
    Night night = run_night(state, "one culprit", 600, 60);
    const char *texts = both_texts(*state, &night);
    assert_contains(texts, "fault in the scan: wrong-shape");
    assert_contains(texts, "fault in the scan: error in compile: cannot flip");
    assert_true(night.findings[0].reduced && night.findings[1].reduced);
    Night next = run_night(state, "one culprit", 0, 60);
    assert_string_equal(both_texts(*state, &next), texts);
}

static void the_last_suspect_holds_when_an_inquiry_dies(void **state) {
    Night night = run_night(state, "two culprits", 600, 60);
    const char *texts = both_texts(*state, &night);
    assert_contains(texts, "fault in the scan");
    assert_contains(texts, "wrong-shape: tril");
}

static void messages_that_differ_in_their_numbers_are_one_finding(void **state) {
    Night night = run_night(state, "refuses", 100, 60);
    assert_int_equal(night.finding_count, 1);
    assert_contains(night.findings[0].signature.text,
                    "error in compile: no index on %t of [SHAPE]");
    assert_true(night.findings[0].reduced && !night.findings[0].outcome.flaky);
    assert_int_equal(night.tally.checkpoint.hits[0].count, night.tally.verdicts[VERDICT_ERROR]);
}

static void a_failure_that_never_repeats_is_kept_whole_and_flaky(void **state) {
    Night night = run_night(state, "wrong once", 10, 60);
    assert_int_equal(night.finding_count, 1);
    assert_true(night.findings[0].outcome.flaky && !night.findings[0].reduced);
    assert_int_equal(night.findings[0].repeats, 0);
}

static void a_bug_that_spoils_its_process_is_not_reduced_to_an_innocent_case(void **state) {
    Night night = run_night(state, "spoils its process", 60, 60);
    assert_int_equal(night.finding_count, 1);
    assert_contains(night.findings[0].signature.text, "wrong-shape: cumsum");
}

static void a_failure_that_differs_in_a_fresh_process_is_followed_there(void **state) {
    Night night = run_night(state, "reads stale memory", 60, 60);
    assert_int_equal(night.finding_count, 1);
    assert_contains(night.findings[0].signature.text, "|wrong-shape: cumsum");
    assert_true(night.findings[0].reduced && !night.findings[0].outcome.flaky);
}

static void the_folder_counts_by_operator_and_by_reason(void **state) {
    Night night = run_night(state, "lacks an operator", 100, 60);
    Folder folder;
    Diagnostic diagnostic;
    assert_ok(folder_read(&folder, test_path(state, "night"), &diagnostic), &diagnostic);
    const BackendRecord *part = &folder.history.runs[0].backends[0];
    assert_int_equal(part->surveyed, 100);
    assert_int_equal(part->unsupported.count, 1);
    assert_string_equal(part->unsupported.items[0].name, "no index in N runs");
    assert_int_equal(part->unsupported.items[0].count, night.tally.verdicts[VERDICT_UNSUPPORTED]);
    int cell = matrix_cell(OP_GETITEM, EDGE_DYNAMIC);
    assert_true(part->cells[cell][FATE_UNSUPPORTED] > 0 && part->cells[cell][FATE_PASSED] == 0);
    assert_contains(coverage_find(&folder.coverage, "buggy")[cell].samples[FATE_UNSUPPORTED],
                    "return");
    folder_close(&folder);
}

static void a_hang_that_never_repeats_is_a_flaky_timeout(void **state) {
    Night night = run_night(state, "hangs once", 10, 1);
    assert_int_equal(night.tally.verdicts[VERDICT_TIMEOUT], 1);
    assert_int_equal(night.finding_count, 1);
    assert_true(night.findings[0].outcome.flaky);
}

static void one_kill_from_outside_is_not_blamed_on_the_backend(void **state) {
    Night night = run_night(state, "is killed once", 10, 60);
    assert_int_equal(access(test_path(state, "happened"), F_OK), 0);
    assert_int_equal(night.finding_count, 0);
    assert_int_equal(night.tally.verdicts[VERDICT_PASS], 10);
}

static void our_own_failure_is_counted_and_is_no_finding(void **state) {
    Night night = run_night(state, "internal", 5, 60);
    assert_int_equal(night.finding_count, 0);
    assert_int_equal(night.tally.verdicts[VERDICT_INTERNAL], 5);
    assert_contains(night.tally.first_internal, "of seed 0 on buggy: the emitter is lost");
}

static void our_own_failure_in_a_rerun_is_told_too(void **state) {
    Night first = run_night(state, "refuses", 60, 60);
    assert_int_equal(first.finding_count, 1);
    Night second = run_night(state, "internal", 0, 60);
    assert_contains(second.tally.first_internal, first.findings[0].signature.id);
}

static void a_real_bug_in_the_case_of_a_planted_finding_is_a_finding(void **state) {
    Arena *arena = *state;
    Finding planted = run_night(state, "refuses", 60, 60).findings[0];
    Folder folder;
    Case subject;
    Diagnostic diagnostic;
    assert_ok(folder_read(&folder, test_path(state, "night"), &diagnostic) &&
                  folder_load_finding(arena, &folder, planted.signature.id, &subject, &planted,
                                      &diagnostic),
              &diagnostic);
    unlink(folder_finding_path(arena, &folder, planted.signature.id));
    planted.planted = "a-fault";
    planted.signature = signature_make(arena, planted.backend, true, &planted.outcome, NULL, "");
    assert_ok(folder_save_finding(arena, &folder, &subject, &planted, &diagnostic), &diagnostic);
    folder_close(&folder);

    Night night = run_night(state, "refuses", 0, 60);
    assert_int_equal(night.finding_count, 2);
    assert_true(!night.findings[0].planted != !night.findings[1].planted);
}

static void a_dead_worker_costs_one_case(void **state) {
    Night night = run_night(state, "ends its worker once", 20, 60);
    assert_int_equal(night.tally.verdicts[VERDICT_PASS], 19);
    assert_contains(night.tally.first_internal, "a worker of edgewise died");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(two_bugs_with_one_symptom_are_two_findings),
        ARENA_TEST(one_culprit_is_one_finding_for_each_symptom),
        ARENA_TEST(the_last_suspect_holds_when_an_inquiry_dies),
        ARENA_TEST(messages_that_differ_in_their_numbers_are_one_finding),
        ARENA_TEST(a_failure_that_never_repeats_is_kept_whole_and_flaky),
        ARENA_TEST(a_bug_that_spoils_its_process_is_not_reduced_to_an_innocent_case),
        ARENA_TEST(a_failure_that_differs_in_a_fresh_process_is_followed_there),
        ARENA_TEST(the_folder_counts_by_operator_and_by_reason),
        ARENA_TEST(a_hang_that_never_repeats_is_a_flaky_timeout),
        ARENA_TEST(one_kill_from_outside_is_not_blamed_on_the_backend),
        ARENA_TEST(our_own_failure_is_counted_and_is_no_finding),
        ARENA_TEST(our_own_failure_in_a_rerun_is_told_too),
        ARENA_TEST(a_real_bug_in_the_case_of_a_planted_finding_is_a_finding),
        ARENA_TEST(a_dead_worker_costs_one_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
