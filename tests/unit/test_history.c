// A campaign's memory over more runs, turns and files than an end-to-end test has time for.
#include <string.h>

#include "harness/store/folder.h"
#include "harness/support/search.h"
#include "reports/html/sections.h"
#include "tests/support/cases.h"
#include "tests/support/testing.h"

static const char ID[] = "0123456789ab";

// One run a second, each of one case that shows the finding.
static History make_history(Arena *arena, const char *machine, int runs) {
    History history = {0};
    for (int i = 1; i <= runs; i++) {
        RunRecord run = {arena_printf(arena, "%s %d", machine, i), .started = (Moment)i * 1000,
                         .finished = true, .cases = 1};
        counts_add(arena, &run.hits, (Counted){ID, 1});
        ARENA_PUSH(
            arena, run.backends, run.backend_count,
            (BackendRecord){"cpu", "1", .cells = ARENA_ARRAY(arena, CellCounts, MATRIX_CELLS)});
        ARENA_PUSH(arena, history.runs, history.run_count, run);
        history.since = run.started;
    }
    return history;
}

static const char *saved_text(Arena *arena, History *history) {
    history_trim(arena, history);
    cJSON *document = history_write(history);
    const char *text = document_print(arena, document);
    cJSON_Delete(document);
    return text;
}

static void old_runs_are_folded_and_still_count_once(void **state) {
    Arena *arena = *state;
    enum { RUNS = MOST_RUN_RECORDS + 50 };
    History history = make_history(arena, "a", RUNS), early_copy = make_history(arena, "a", 100);
    History loaded;
    Diagnostic diagnostic;
    const char *text = saved_text(arena, &history);
    assert_ok(history_read(arena, text, &loaded, &diagnostic), &diagnostic);
    assert_int_equal(loaded.run_count, MOST_RUN_RECORDS);
    assert_null(loaded.runs[MOST_RUN_RECORDS - DETAILED_RUNS - 1].backends[0].cells);
    assert_non_null(loaded.runs[MOST_RUN_RECORDS - DETAILED_RUNS].backends[0].cells);
    assert_string_equal(saved_text(arena, &loaded), text);

    assert_false(history_join_runs(arena, &loaded, &early_copy));
    assert_true(history_join_runs(arena, &early_copy, &loaded));
    const History *both[] = {&loaded, &early_copy};
    for (int i = 0; i < COUNT_OF(both); i++) {
        RunRecord sum = history_sum(arena, both[i], 0);
        assert_int_equal(sum.cases, RUNS);
        assert_int_equal(sum.hits.items[0].count, RUNS);
    }
}

static void a_run_that_has_got_further_replaces_its_record(void **state) {
    Arena *arena = *state;
    History early = make_history(arena, "a", 1), late = make_history(arena, "a", 1), joined = {0};
    late.runs[0].milliseconds = 5000;
    late.runs[0].cases = 70;
    assert_true(history_join_runs(arena, &joined, &early));
    assert_true(history_join_runs(arena, &joined, &late));
    assert_false(history_join_runs(arena, &joined, &early));
    assert_int_equal(history_sum(arena, &joined, 0).cases, 70);
}

static void a_stream_goes_on_after_all_that_share_its_cases(void **state) {
    Arena *arena = *state;
    History history = {0};
    history_advance(arena, &history, history_stream(arena, 5, 0, 2), 100);
    history_advance(arena, &history, history_stream(arena, 5, 1, 2), 40);
    assert_int_equal(history_next_case(&history, history_stream(arena, 5, 1, 2)), 40);
    assert_int_equal(history_next_case(&history, history_stream(arena, 5, 3, 4)), 40);
    assert_int_equal(history_next_case(&history, history_stream(arena, 5, 1, 3)), 100);
    assert_int_equal(history_next_case(&history, history_stream(arena, 6, 0, 2)), 0);
}

static void a_track_has_a_bound_and_keeps_its_first_and_its_latest(void **state) {
    (void)state;
    Track track = {ID};
    for (Moment at = 1; at <= 500; at++)
        track_add(&track, (Checkup){at, at % 2, ""});
    assert_int_equal(track.check_count, MOST_CHECKS);
    assert_int_equal(track.checks[0].at, 1);
    assert_true(track_is_fixed(&track));
    track_note(&track, (Checkup){7, true, ""}, 501); // by a clock that is behind
    assert_int_equal(track_condition(&track), CONDITION_BACK);
}

static Case adding(Arena *arena, int number) {
    return test_case(arena, arena_printf(arena,
                                         "{`edgewise`: 1, `inputs`: [`x: int64[1]`], `program`: "
                                         "[`return x + %d`], `runs`: [{`inputs`: {`x`: {`shape`: "
                                         "[1], `data`: [1]}}}]}",
                                         number));
}

static Finding finding_named(const char *id) {
    return (Finding){
        {"1|cpu|error", id, "error"}, "cpu", .outcome = {VERDICT_ERROR, .message = ""}};
}

static void only_a_few_superseded_cases_are_kept(void **state) {
    Arena *arena = *state;
    Folder folder;
    Diagnostic diagnostic;
    Finding finding = finding_named(ID);
    Lines names;
    assert_ok(folder_open(&folder, test_path(state, "night"), &diagnostic), &diagnostic);
    for (int i = 0; i < 8; i++) {
        Case subject = adding(arena, i);
        assert_ok(folder_save_finding(arena, &folder, &subject, &finding, &diagnostic),
                  &diagnostic);
    }
    folder_close(&folder);
    assert_ok(search_list(arena, test_path(state, "night/superseded"), &names, &diagnostic),
              &diagnostic);
    assert_int_equal(names.count, 3);
}

static void a_rename_that_was_cut_short_leaves_one_finding(void **state) {
    Arena *arena = *state;
    Folder folder;
    Diagnostic diagnostic;
    Case subject = adding(arena, 1);
    Finding old = finding_named(ID), renamed = finding_named("ffffffffffff");
    renamed.aliases = (Lines){1, (const char *[]){ID}};
    Lines ids;
    assert_ok(folder_open(&folder, test_path(state, "night"), &diagnostic) &&
                  folder_save_finding(arena, &folder, &subject, &renamed, &diagnostic) &&
                  folder_save_finding(arena, &folder, &subject, &old, &diagnostic),
              &diagnostic);
    folder_close(&folder);
    assert_ok(folder_open(&folder, test_path(state, "night"), &diagnostic) &&
                  folder_save(&folder, NULL, &diagnostic) &&
                  folder_list(arena, &folder, "findings", &ids, &diagnostic),
              &diagnostic);
    assert_int_equal(folder.catalog.count, 1);
    folder_close(&folder);
    assert_int_equal(ids.count, 1);
    assert_string_equal(ids.lines[0], "ffffffffffff.json");
}

// As when a finding that was announced early turns out, once reduced, to be another.
static void a_finding_that_gains_the_id_of_another_joins_it(void **state) {
    Arena *arena = *state;
    Folder folder;
    Diagnostic diagnostic;
    Case subject = adding(arena, 1);
    Finding other = finding_named(ID), early = finding_named("ffffffffffff");
    Lines files;
    assert_ok(folder_open(&folder, test_path(state, "night"), &diagnostic) &&
                  folder_save_finding(arena, &folder, &subject, &other, &diagnostic) &&
                  folder_save_finding(arena, &folder, &subject, &early, &diagnostic),
              &diagnostic);
    assert_true(folder_take_in(&folder, ID, 1) && folder_take_in(&folder, early.signature.id, 1));
    assert_int_equal(folder.catalog.count, 2);
    early.aliases = (Lines){1, (const char *[]){ID}};
    assert_ok(folder_save_finding(arena, &folder, &subject, &early, &diagnostic), &diagnostic);
    assert_non_null(folder_take_in(&folder, early.signature.id, 2));
    assert_int_equal(folder.catalog.count, 1);
    assert_ok(folder_save(&folder, NULL, &diagnostic) &&
                  folder_list(arena, &folder, "findings", &files, &diagnostic),
              &diagnostic);
    folder_close(&folder);
    assert_int_equal(files.count, 1);
}

static void a_contrast_marks_what_is_wrong_far_into_a_tensor(void **state) {
    Arena *arena = *state;
    Case subject =
        test_case(arena, "{`edgewise`: 1, `inputs`: [], `program`: [`return "
                         "torch.arange(600).reshape(60, 10)`], `runs`: [{`inputs`: {}}]}");
    Expectation expectation;
    Diagnostic diagnostic;
    assert_ok(reference_expect(arena, &subject, &expectation, &diagnostic), &diagnostic);
    Tensor got = tensor_copy(arena, &expectation.runs[0].outputs[0].tensor);
    RunResult result = {1, &got};
    assert_null(contrast_make(arena, &subject, &expectation, 0, &result));
    tensor_set_int(&got, 433, -1);
    Finding finding = finding_named(ID);
    finding.contrast = contrast_make(arena, &subject, &expectation, 0, &result);
    finding_attach(arena, &subject, &finding);
    assert_true(finding_read(arena, &subject, &finding));
    assert_int_equal(finding.contrast->first, 430);
    for (int i = 0; i < CONTRAST_ELEMENTS; i++)
        assert_int_equal(finding.contrast->wrong[i], i == 3);
    assert_string_equal(finding.contrast->expected.elements.lines[3], "433");
    assert_string_equal(finding.contrast->got.elements.lines[3], "-1");
}

static void check_outputs_drawn(Arena *arena, const Case *subject, const char *page) {
    Expectation expectation;
    Diagnostic diagnostic;
    assert_ok(reference_expect(arena, subject, &expectation, &diagnostic), &diagnostic);
    for (int i = 0; i < subject->program.output_count; i++) {
        const char *box = strstr(page, arena_printf(arena, ">output %d<", i + 1));
        assert_non_null(box);
        assert_contains(arena_string(arena, box, strcspn(box, "\n")),
                        contrast_side(arena, &expectation.runs[0].outputs[i].tensor, 0).type);
    }
}

static void every_stored_case_is_drawn_with_its_shapes(void **state) {
    static const char *const FOLDERS[] = {"corpus/language", "corpus/reports"};
    Arena *arena = *state;
    int drawn = 0;
    for (int at = 0; at < COUNT_OF(FOLDERS); at++) {
        Lines paths = test_case_paths(arena, FOLDERS[at]);
        for (int i = 0; i < paths.count; i++) {
            Case subject = test_case_load(arena, paths.lines[i]);
            Text page = {arena};
            if (!drawing_add(&page, &subject, 0))
                continue;
            drawn++;
            check_outputs_drawn(arena, &subject, text_string(&page));
            if (strstr(text_string(&page), "></text>"))
                test_fail("%s: a box has no shape", paths.lines[i]);
        }
    }
    assert_true(drawn > 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(old_runs_are_folded_and_still_count_once),
        ARENA_TEST(a_run_that_has_got_further_replaces_its_record),
        ARENA_TEST(a_stream_goes_on_after_all_that_share_its_cases),
        ARENA_TEST(a_track_has_a_bound_and_keeps_its_first_and_its_latest),
        ARENA_TEST(only_a_few_superseded_cases_are_kept),
        ARENA_TEST(a_rename_that_was_cut_short_leaves_one_finding),
        ARENA_TEST(a_finding_that_gains_the_id_of_another_joins_it),
        ARENA_TEST(a_contrast_marks_what_is_wrong_far_into_a_tensor),
        ARENA_TEST(every_stored_case_is_drawn_with_its_shapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
