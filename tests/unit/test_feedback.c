// Feedback, settings and saved steering, in campaigns on a backend with a ladder of rewrites.
#include <stdlib.h>
#include <string.h>

#include "corpus/case/files.h"
#include "harness/campaign/campaign.h"
#include "harness/exec/reference_backend.h"
#include "harness/store/folder_feedback.h"
#include "harness/support/console.h"
#include "harness/support/process.h"
#include "oracles/survey.h"
#include "tests/support/testing.h"

// Rung N fires if the case has the first N of these, so chance alone seldom gets far.
static const OpId LADDER[] = {OP_FLIP, OP_CUMSUM, OP_TRIL, OP_CAT};
static const OpId OTHER_OPS[] = {OP_ADD, OP_SUB,     OP_MUL,     OP_NEG,   OP_ABS,
                                 OP_SUM, OP_MAXIMUM, OP_MINIMUM, OP_CLAMP, OP_AMAX};
static Rewrite REWRITES[] = {{"pattern rung 1", ""},     {"pattern rung 2", ""},
                             {"pattern rung 3", ""},     {"pattern rung 4", ""},
                             {"pattern frozen", ""},     {"pattern never", ""},
                             {"pattern gpu", "GPU only"}};
static SettingChoice CHOICES[] = {
    {"level", "1", 20, ""}, {"freezing", "on", 25, "constants"}, {"level", "2", 50, ""}};

// What the backend is like, and what it has seen; shared with its processes.
static struct {
    char version[16];
    bool is_slow, refuses_abs, fails_on_rung_2, specializes;
    struct {
        _Atomic int cases, levels[3], frozen, frozen_with_constants, flips, recompiled, dear;
        _Atomic uint64_t digest; // of all programs with their settings, in any order
    } seen;
} * mock;

static bool has_op(const Survey *survey, OpId op) {
    for (int i = 0; i < survey->use_count; i++)
        if (survey->uses[i].op == op)
            return true;
    return false;
}

static const char *setting_of(const Case *subject, const char *key) {
    for (int i = 0; i < subject->settings.count; i++)
        if (strcmp(subject->settings.items[i].key, key) == 0)
            return subject->settings.items[i].value;
    return "0";
}

static void watch(Job *job, const Survey *survey) {
    const Case *subject = job->subject;
    int level = setting_of(subject, "level")[0] - '0';
    bool is_frozen = strcmp(setting_of(subject, "freezing"), "on") == 0, has_constant = false;
    for (int i = 0; i < subject->program.input_count; i++)
        has_constant |= subject->program.inputs[i].constant;
    mock->seen.cases++;
    mock->seen.levels[level]++;
    mock->seen.frozen += is_frozen;
    mock->seen.frozen_with_constants += is_frozen && has_constant;
    mock->seen.flips += has_op(survey, OP_FLIP);
    mock->seen.recompiled += job->effort.compiles > 1;
    mock->seen.dear += job->effort.compiles > 2;
    const char *text = arena_printf(job->arena, "%d %d %s", level, is_frozen,
                                    console_program(job->arena, subject));
    mock->seen.digest += text_hash(text, strlen(text));
}

static void fire(Job *job, const char *name) {
    ARENA_PUSH(job->arena, job->effort.rewrites.lines, job->effort.rewrites.count, name);
}

static bool ladder_compile(void *session, Job *job) {
    Survey survey = survey_case(job->arena, job->subject);
    int rung = 0;
    for (; rung < COUNT_OF(LADDER) && has_op(&survey, LADDER[rung]); rung++)
        fire(job, REWRITES[rung].name);
    if (has_op(&survey, OP_NEG) && strcmp(setting_of(job->subject, "freezing"), "on") == 0)
        fire(job, "pattern frozen");
    job->effort.compiles =
        mock->specializes ? steering_features(job->arena, job->subject).size_patterns : 1;
    if (job->wants_rewrites)
        watch(job, &survey);
    if (mock->refuses_abs && has_op(&survey, OP_ABS))
        return job_fail(job, VERDICT_UNSUPPORTED, "no kernel for Abs");
    if (mock->fails_on_rung_2 && rung >= 2)
        return job_fail(job, VERDICT_ERROR, "the second rung broke");
    return REFERENCE_BACKEND.compile(session, job);
}

static SearchSpace ladder_space(void *session) {
    (void)session;
    return (SearchSpace){COUNT_OF(REWRITES), COUNT_OF(CHOICES), REWRITES, CHOICES};
}

static const char *ladder_version(void *session) {
    (void)session;
    return mock->version;
}

static Plan plan_of(void **state, uint64_t cases) {
    Backend *backend = arena_copy(*state, &REFERENCE_BACKEND, sizeof(Backend));
    backend->name = "ladder";
    backend->compile = ladder_compile;
    backend->search_space = ladder_space;
    backend->version = ladder_version;
    backend->slow = mock->is_slow;
    Target *target = arena_copy(*state, &(Target){backend, .label = "ladder", 60}, sizeof(Target));
    Plan plan = {{1, target},         .cases = cases,         .shard_count = 1,
                 .jobs = 1,           .steers = true,         .uses_feedback = true,
                 .only_queues = true, .varies_settings = true};
    plan.generator.skip_aliases = true; // so that each case is compiled once
    for (int op = 0; op < op_count(); op++)
        plan.generator.skip_op[op] = true;
    for (int i = 0; i < COUNT_OF(LADDER); i++)
        plan.generator.skip_op[LADDER[i]] = false;
    for (int i = 0; i < COUNT_OF(OTHER_OPS); i++)
        plan.generator.skip_op[OTHER_OPS[i]] = false;
    return plan;
}

typedef struct {
    Tally tally;
    Reach reach;
    FeedbackRecord feedback;
} Night;

static Night run_night(void **state, const Plan *plan, const char *name) {
    Night night = {.feedback = {*state}};
    ReachLog log = {*state};
    Folder folder;
    Diagnostic diagnostic;
    memset(&mock->seen, 0, sizeof mock->seen);
    assert_ok(folder_open(&folder, test_path(state, name), &diagnostic) &&
                  campaign_run(*state, plan, &folder, &night.tally, &diagnostic) &&
                  folder_load_reach(&folder, &log, &diagnostic) &&
                  folder_load_feedback(&folder, &night.feedback, &diagnostic),
              &diagnostic);
    folder_close(&folder);
    assert_null(night.tally.first_internal);
    Reach *totals;
    assert_int_equal(reach_log_totals(&log, &totals), 1);
    night.reach = totals[0];
    return night;
}

static int64_t cases_of(Night *night, const char *rewrite) {
    return reach_entry(&night->reach, rewrite)->cases;
}

static void begin_test(void) {
    memset(mock, 0, sizeof *mock);
    strcpy(mock->version, "ladder 1");
}

static void feedback_climbs_further_than_chance(void **state) {
    begin_test();
    Plan plan = plan_of(state, 1500);
    Night on = run_night(state, &plan, "on");
    plan.uses_feedback = false;
    Night off = run_night(state, &plan, "off");
    assert_true(cases_of(&on, "pattern rung 3") > 4 * (1 + cases_of(&off, "pattern rung 3")));
    assert_true(cases_of(&on, "pattern rung 4") > cases_of(&off, "pattern rung 4"));
    assert_true(cases_of(&off, "pattern rung 1") > 0);
    assert_int_equal(off.feedback.count, 0);
}

static void what_was_reached_is_summed_over_runs_and_workers(void **state) {
    begin_test();
    Plan plan = plan_of(state, 150);
    plan.jobs = 3;
    run_night(state, &plan, "night");
    int first = mock->seen.flips;
    Night night = run_night(state, &plan, "night");
    assert_int_equal(night.reach.cases, 300);
    assert_int_equal(cases_of(&night, "pattern rung 1"), first + mock->seen.flips);
    assert_true(reach_compiles_per_case(&night.reach) == 1);
    assert_string_equal(reach_entry(&night.reach, "pattern never")->out_of_scope, "");
    assert_string_equal(reach_entry(&night.reach, "pattern gpu")->out_of_scope, "GPU only");
}

static int64_t count_mutants(const Night *night) {
    int64_t count = 0;
    for (int i = 0; i < night->feedback.backends[0].kept_count; i++)
        count += night->feedback.backends[0].kept[i].mutants;
    return count;
}

static void kept_cases_outlast_their_run_and_obey_the_next_one(void **state) {
    begin_test();
    Plan plan = plan_of(state, 200);
    Night first = run_night(state, &plan, "night");
    assert_true(mock->seen.flips > 0);
    plan.generator.skip_op[OP_FLIP] = true;
    plan.varies_settings = false; // so that nothing fires, and nothing new is kept
    Night second = run_night(state, &plan, "night");
    assert_int_equal(second.feedback.backends[0].kept_count, first.feedback.backends[0].kept_count);
    assert_true(count_mutants(&second) > count_mutants(&first) + 20);
    assert_int_equal(mock->seen.flips, 0);
    assert_int_equal(mock->seen.levels[0], 200);
}

static void mutants_do_not_keep_repeating_a_failure(void **state) {
    begin_test();
    mock->fails_on_rung_2 = true;
    Plan plan = plan_of(state, 600);
    Night night = run_night(state, &plan, "night");
    assert_in_range(night.tally.verdicts[VERDICT_ERROR], 1, 30);
    const BackendFeedback *feedback = &night.feedback.backends[0];
    for (const KeptRecord *kept = feedback->kept; kept < feedback->kept + feedback->kept_count;
         kept++)
        for (int i = 0; i < kept->rewrites.count; i++)
            assert_string_not_equal(kept->rewrites.lines[i], "pattern rung 2");
}

static void settings_come_at_their_rates_with_what_they_need(void **state) {
    begin_test();
    Plan plan = plan_of(state, 800);
    plan.uses_feedback = false;
    run_night(state, &plan, "night");
    assert_in_range(mock->seen.levels[1], 120, 200);
    assert_in_range(mock->seen.levels[2], 350, 450);
    assert_in_range(mock->seen.frozen, 160, 240);
    assert_true(10 * mock->seen.frozen_with_constants > 8 * mock->seen.frozen);
}

static void a_case_is_mostly_mutated_under_its_own_settings(void **state) {
    begin_test();
    Plan plan = plan_of(state, 600);
    plan.generator.skip_op[OP_FLIP] = true; // only "frozen" can fire
    Night night = run_night(state, &plan, "night");
    int64_t mutants = count_mutants(&night);
    assert_true(mutants > 60);
    assert_true(mock->seen.frozen > (600 - mutants) / 5 + mutants * 3 / 4);
}

static void without_steering_shards_run_the_same_cases_and_settings(void **state) {
    begin_test();
    Plan plan = plan_of(state, 60);
    plan.steers = plan.uses_feedback = false;
    run_night(state, &plan, "whole");
    uint64_t whole = mock->seen.digest, parts = 0;
    assert_true(mock->seen.frozen > 0);
    plan.jobs = 2;
    for (plan.shard_count = 3; plan.shard < plan.shard_count; plan.shard++) {
        run_night(state, &plan, arena_printf(*state, "shard%d", (int)plan.shard));
        parts += mock->seen.digest;
    }
    assert_int_equal(parts, whole);
}

static void blame_outlasts_its_run_but_not_its_version(void **state) {
    begin_test();
    mock->is_slow = mock->refuses_abs = true;
    Plan plan = plan_of(state, 60);
    plan.uses_feedback = false;
    Night first = run_night(state, &plan, "night");
    assert_in_range(first.tally.verdicts[VERDICT_UNSUPPORTED], 1, 8);
    const BackendFeedback *saved = &first.feedback.backends[0];
    const FeatureRecord *worst = saved->features;
    for (int i = 0; i < saved->feature_count; i++)
        if (saved->features[i].figures[FIGURE_BLAME] > worst->figures[FIGURE_BLAME])
            worst = &saved->features[i];
    assert_contains(worst->name, "abs");

    plan.cases = 5;
    Night second = run_night(state, &plan, "night");
    assert_true(second.feedback.backends[0].wasted >= saved->wasted);
    mock->refuses_abs = false;
    strcpy(mock->version, "ladder 2");
    Night third = run_night(state, &plan, "night");
    saved = &third.feedback.backends[0];
    assert_int_equal(saved->wasted, 0);
    for (int i = 0; i < saved->feature_count; i++)
        assert_true(saved->features[i].figures[FIGURE_BLAME] < 0.1);
}

static void a_slow_backend_gets_cases_that_take_few_compiles(void **state) {
    begin_test();
    mock->is_slow = mock->specializes = true;
    Plan plan = plan_of(state, 120);
    plan.generator.runs = MOST_GENERATED_RUNS;
    run_night(state, &plan, "steered");
    int dear = mock->seen.dear;
    assert_true(mock->seen.recompiled > 0);
    plan.steers = plan.uses_feedback = false;
    run_night(state, &plan, "blind");
    assert_true(2 * dear < mock->seen.dear);
}

static void damaged_files_stop_no_campaign(void **state) {
    begin_test();
    Plan plan = plan_of(state, 40);
    run_night(state, &plan, "night");
    static const char *const FILES[][2] = {
        {"night/campaign.reach", "{\"edgewise_reach\": 1, \"runs\": [{\"run\": 3}]}"},
        {"night/campaign.feedback", "{\"edgewise_feed"}};
    Diagnostic diagnostic;
    for (int i = 0; i < COUNT_OF(FILES); i++)
        assert_ok(file_replace(test_path(state, FILES[i][0]), FILES[i][1], strlen(FILES[i][1]),
                               &diagnostic),
                  &diagnostic);
    Folder folder;
    assert_ok(folder_read(&folder, test_path(state, "night"), &diagnostic), &diagnostic);
    assert_false(folder_load_reach(&folder, &(ReachLog){*state}, &diagnostic));
    assert_contains(diagnostic.message, "campaign.reach is damaged");
    assert_false(folder_load_feedback(&folder, &(FeedbackRecord){*state}, &diagnostic));
    assert_contains(diagnostic.message, "campaign.feedback is damaged");
    folder_close(&folder);
    assert_int_equal(run_night(state, &plan, "night").reach.cases, 40);
}

static ReachLog stored(Arena *arena, const ReachLog *log) {
    cJSON *document = cJSON_CreateObject();
    reach_log_write(log, document);
    cJSON *parsed = cJSON_Parse(document_print(arena, document));
    ReachLog read = {arena};
    assert_true(reach_log_read(&read, parsed));
    cJSON_Delete(document);
    cJSON_Delete(parsed);
    return read;
}

static void runs_count_once_even_after_they_were_summed(void **state) {
    Arena *arena = *state;
    enum { RUNS = MOST_REACH_RUNS + 10 };
    ReachLog all = {arena};
    for (int i = 1; i <= RUNS; i++) {
        ReachRun run = {arena_printf(arena, "run %d", i), i, {"ladder", {arena}, .cases = 5}};
        reach_entry(&run.reach, "pattern a")->cases = 2;
        reach_log_add(&all, &run);
    }
    ReachLog once = stored(arena, &all), twice = stored(arena, &all);
    assert_int_equal(once.count, MOST_REACH_RUNS + 1);
    for (int i = 0; i < once.count; i++)
        reach_log_add(&twice, &once.runs[i]);
    for (int i = 0; i < all.count; i++)
        reach_log_add(&twice, &all.runs[i]);
    twice = stored(arena, &twice);
    Reach *total;
    assert_int_equal(reach_log_totals(&twice, &total), 1);
    assert_int_equal(total->cases, 5 * RUNS);
    assert_int_equal(reach_entry(total, "pattern a")->cases, 2 * RUNS);
}

static void joining_keeps_every_rewrite_a_case_and_drops_outdated_blame(void **state) {
    Arena *arena = *state;
    const char *common = "pattern common", *rare = "pattern rare";
    FeatureRecord old_feature = {"abs", {[FIGURE_BLAME] = 5}}, new_feature = {"neg", {1}};
    BackendFeedback old = {"ladder", "1", 10, .feature_count = 1, .features = &old_feature};
    for (int i = 0; i < MOST_KEPT_CASES; i++)
        ARENA_PUSH(arena, old.kept, old.kept_count,
                   (KeptRecord){arena_printf(arena, "%d", i), {1, &common}});
    BackendFeedback same = {"ladder",
                            "1",
                            20,
                            .feature_count = 1,
                            1,
                            &new_feature,
                            &(KeptRecord){"the longest of all", {1, &rare}}};
    FeedbackRecord record = {arena};
    for (int times = 0; times < 2; times++) {
        feedback_record_join(&record, &old);
        feedback_record_join(&record, &same);
        assert_int_equal(record.backends[0].feature_count, 2);
        assert_int_equal(record.backends[0].kept_count, MOST_KEPT_CASES);
        assert_string_equal(record.backends[0].kept[1].text, "the longest of all");
    }
    BackendFeedback newer = {"ladder", "2", 30, .feature_count = 1, .features = &new_feature};
    feedback_record_join(&record, &newer);
    feedback_record_join(&record, &old);
    assert_int_equal(record.backends[0].feature_count, 1);
    assert_int_equal(record.backends[0].kept_count, MOST_KEPT_CASES);
}

static void a_wrong_result_is_no_blame_on_the_whole_operator(void **state) {
    FeatureStats *feature_stats = ARENA_NEW(*state, FeatureStats);
    Feature items[] = {{"abs", 1, FEATURE_WHOLE, "abs"}, {"abs int8", 2, FEATURE_USE, "abs"}};
    for (int times = 0; times < 5; times++)
        steering_note_failed(feature_stats, &(Features){2, items}, &(Outcome){VERDICT_WRONG_VALUE});
    assert_true(steering_worst_risk(feature_stats, &(Features){1, &items[0]}) < 0.2);
    assert_true(steering_worst_risk(feature_stats, &(Features){1, &items[1]}) > 0.8);
}

int main(void) {
    mock = process_share(sizeof *mock);
    const struct CMUnitTest tests[] = {
        ARENA_TEST(feedback_climbs_further_than_chance),
        ARENA_TEST(what_was_reached_is_summed_over_runs_and_workers),
        ARENA_TEST(kept_cases_outlast_their_run_and_obey_the_next_one),
        ARENA_TEST(mutants_do_not_keep_repeating_a_failure),
        ARENA_TEST(settings_come_at_their_rates_with_what_they_need),
        ARENA_TEST(a_case_is_mostly_mutated_under_its_own_settings),
        ARENA_TEST(without_steering_shards_run_the_same_cases_and_settings),
        ARENA_TEST(blame_outlasts_its_run_but_not_its_version),
        ARENA_TEST(a_slow_backend_gets_cases_that_take_few_compiles),
        ARENA_TEST(damaged_files_stop_no_campaign),
        ARENA_TEST(runs_count_once_even_after_they_were_summed),
        ARENA_TEST(joining_keeps_every_rewrite_a_case_and_drops_outdated_blame),
        ARENA_TEST(a_wrong_result_is_no_blame_on_the_whole_operator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
