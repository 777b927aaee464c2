// The settings of a case: their form in its file, and which backend gets them.

#include "corpus/case/case_file.h"
#include "corpus/case/settings.h"
#include "generators/variants.h"
#include "harness/exec/target.h"
#include "tests/support/cases.h"
#include "tests/support/testing.h"

static const char *case_with(Arena *arena, const char *settings) {
    return arena_printf(arena,
                        "{\"edgewise\": 1, \"compiler_settings\": %s, \"inputs\": [\"x: int8[]\"], "
                        "\"program\": [\"return -x\"], "
                        "\"runs\": [{\"inputs\": {\"x\": {\"shape\": [], \"data\": [1]}}}]}",
                        settings);
}

static Case two_backends(Arena *arena) {
    return test_case(arena, case_with(arena, "{`inductor`: {`freezing`: `on`, `threads`: 4}, "
                                             "`mine.py`: {`level`: `3`}}"));
}

static const char *own_text(Arena *arena, const char *spec, const Case *subject) {
    Targets targets;
    Diagnostic diagnostic;
    assert_ok(targets_parse(arena, &(Lines){1, &spec}, NULL, 0, &targets, &diagnostic),
              &diagnostic);
    Settings own = target_own_settings(arena, targets.items, &subject->settings);
    return settings_text(arena, &own);
}

static void they_are_saved_and_loaded(void **state) {
    Case subject = two_backends(*state);
    const char *text = case_encode(*state, &subject);
    assert_contains(text, "\"compiler_settings\": {\"inductor\": {\"freezing\": \"on\", "
                          "\"threads\": \"4\"}, \"mine.py\": {\"level\": \"3\"}}");
    Case again = test_case(*state, text);
    assert_string_equal(case_encode(*state, &again), text);
}

static void a_backend_gets_its_own_unless_the_user_has_chosen(void **state) {
    Case subject = two_backends(*state);
    assert_string_equal(own_text(*state, "inductor", &subject), "freezing=on, threads=4");
    assert_string_equal(own_text(*state, "inductor:freezing=off", &subject), "threads=4");
    assert_string_equal(own_text(*state, "../some/folder/mine.py", &subject), "level=3");
    assert_string_equal(own_text(*state, "aoti", &subject), "");
}

static void experiments_on_a_case_keep_them(void **state) {
    Case subject = two_backends(*state);
    Variant retyped, refilled;
    assert_true(variant_retyped(*state, &subject, DTYPE_INT8, DTYPE_INT32, &retyped));
    assert_true(variant_refilled(
        *state, &subject, &(Refilling){DTYPE_INT8, 1, (const double[]){2}, 0, 2}, &refilled));
    assert_int_equal(retyped.subject.settings.count, 3);
    assert_int_equal(refilled.subject.settings.count, 3);
}

static void what_would_be_left_out_in_silence_is_refused(void **state) {
    static const char *const BAD[][2] = {
        {"[]", "compiler_settings: must be an object"},
        {"{\"freezing\": \"on\"}", "compiler_settings.freezing: must be an object"},
        {"{\"inductor\": {\"freezing\": true}}", "compiler_settings.inductor.freezing: must be"},
        {"{\"inductor\": {\"freezing\": \"on\\nimport os\"}}", "control character"},
        {"{\"indcutor\": {\"freezing\": \"on\"}}", "inductor"},
        {"{\"cpu\": {\"disable\": \"fuse\"}}", "cpu takes its options only from -b"},
    };
    for (int i = 0; i < COUNT_OF(BAD); i++) {
        const char *text = case_with(*state, BAD[i][0]);
        Case subject;
        Diagnostic diagnostic;
        assert_false(case_decode(*state, text, strlen(text), &subject, &diagnostic) &&
                     settings_check_backends(&subject.settings, &diagnostic));
        assert_contains(diagnostic.message, BAD[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(they_are_saved_and_loaded),
        ARENA_TEST(a_backend_gets_its_own_unless_the_user_has_chosen),
        ARENA_TEST(experiments_on_a_case_keep_them),
        ARENA_TEST(what_would_be_left_out_in_silence_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
