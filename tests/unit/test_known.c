// The known-issues file: its syntax, what its entries stand for, and how it is updated.
#include "tests/support/testing.h"

#include <string.h>
#include <unistd.h>

#include "corpus/case/files.h"
#include "generators/random.h"
#include "harness/engines/parse_known.h"

#include "reports/known.h"
#include "reports/known_failure.h"

static const char SAMPLE[] = "harness/engines/seeds/known_issues/every-form.known";

static Known load(void **state, const char *text) {
    Known known;
    Diagnostic diagnostic;
    const char *path = test_write(state, "a.known", text, strlen(text));
    assert_ok(known_load(*state, path, test_path(state, "stored"), &known, &diagnostic),
              &diagnostic);
    return known;
}

static const char *contents(Arena *arena, const char *path) {
    Text text = {arena};
    Diagnostic diagnostic;
    assert_ok(file_read(path, 1 << 20, &text, &diagnostic), &diagnostic);
    return text_string(&text);
}

static const char *saved(const Known *known) {
    Diagnostic diagnostic;
    assert_ok(known_save(known, &diagnostic), &diagnostic);
    return contents(known->arena, known->path);
}

static void reads_an_entry_however_it_was_saved(void **state) {
    static const char *const SAVED[] = {
        "edgewise-known 1\ncpu crash a.json Too big. https://example.org/1#c2\n",
        "\ufeffedgewise-known 1\r\n\r\ncpu crash a.json Too big. https://example.org/1#c2\r\n",
        "# note\r  cpu\tCrash\t./a.json\tToo big.\thttps://example.org/1#c2\t ",
        "\"cpu\"\u00a0crash \"x/../\\x61.json\" # Too big. https://example.org/1#c2",
    };
    for (int i = 0; i < COUNT_OF(SAVED); i++) {
        Known known = load(state, SAVED[i]);
        const KnownEntry *entry = known_case(&known, "cpu", test_path(state, "a.json"));
        assert_non_null(entry);
        assert_int_equal(entry->verdicts, known_verdict_bit(VERDICT_CRASH));
        assert_string_equal(entry->reason, "Too big.");
        assert_string_equal(entry->link, "https://example.org/1#c2");
        assert_null(known_case(&known, "cpu:disable=fuse", test_path(state, "a.json")));
        assert_null(known_case(&known, "cpu", test_path(state, "x/a.json")));
    }
}

static void reads_utf16(void **state) {
    Text bytes = {*state};
    text_add(&bytes, "\xff\xfe");
    for (const char *at = "cpu error a.json caf\xe9\r\n"; *at; at++)
        text_add_bytes(&bytes, (const char[]){*at, 0}, 2);
    KnownText text;
    Diagnostic diagnostic;
    assert_ok(known_text_parse(*state, bytes.bytes, bytes.length, &text, &diagnostic), &diagnostic);
    assert_string_equal(text.lines[0].entry->reason, "café");
    assert_false(known_text_parse(*state, bytes.bytes, bytes.length - 1, &text, &diagnostic));
}

static void refuses_a_bad_line_by_its_number(void **state) {
    static const char *const BAD[][2] = {
        {"cpu", "BACKEND VERDICT CASE"},
        {"cpu a.json crash", "'a.json' is no verdict"},
        {"cpu crsah a.json", "did you mean 'crash'"},
        {"cpu crash", "case is missing"},
        {"cpu crash| a.json", "verdict"},
        {"cpu pass a.json", "needs no entry"},
        {"cpu crash|internal a.json", "cannot be accepted"},
        {"cpu crash \"a.json", "not closed"},
        {"cpu crash \"a\"b", "closing quote"},
        {"cpu crash \"a\\x00b\"", "\\x00"},
        {"cpu crash finding:12", "12 hexadecimal digits"},
        {"cpu crash ./first.json", "line 1 lists the same case"},
        {"cpu error first.json says=\"no\"", "without this says="},
        {"cpu error a.json says=\"no", "not closed"},
        {"cpu wrong-value finding:0123456789ab got=any case={\"a\": ", "is damaged"},
        {"<<<<<<< HEAD", "merge conflict"},
        {"edgewise-known 2", "has format 2"},
        {"edgewise-known one", "expected 'edgewise-known 1'"},
    };
    for (int i = 0; i < COUNT_OF(BAD); i++) {
        const char *text = arena_printf(*state, "cpu error first.json\r\n\r\n%s\r\n", BAD[i][0]);
        Known known;
        Diagnostic diagnostic;
        assert_false(known_load(*state, test_write(state, "a.known", text, strlen(text)), NULL,
                                &known, &diagnostic));
        assert_contains(diagnostic.message, "a.known: line 3: ");
        assert_contains(diagnostic.message, BAD[i][1]);
    }
}

static void an_update_touches_only_its_lines(void **state) {
    Known known = load(state, "edgewise-known 1\r\n# Mine\r\n"
                              "cpu\tcrash\ta.json  Why,  exactly.\thttps://example.org/1\r\n"
                              "cpu error b.json gone\r\ntvm error b.json stays\r\n"
                              "cpu error ./b.json twice");
    known_change(&known, known_case(&known, "cpu", test_path(state, "a.json")),
                 &(Outcome){VERDICT_TIMEOUT}, &(Pin){0});
    known_change(&known, known_case(&known, "cpu", test_path(state, "b.json")),
                 &(Outcome){VERDICT_PASS}, &(Pin){0});
    for (int twice = 0; twice < 2; twice++)
        known_add_case(&known, "cpu", test_path(state, "c d\n.json"), false,
                       &(Outcome){VERDICT_WRONG_VALUE, .message = ""}, &(Pin){0},
                       "one\ncpu error b.json");
    known_add_finding(&known, "cpu", "0123456789ab", VERDICT_UNSUPPORTED, &(Pin){0}, NULL);
    assert_string_equal(saved(&known),
                        "edgewise-known 1\r\n# Mine\r\n"
                        "cpu\ttimeout\ta.json  Why,  exactly.\thttps://example.org/1\r\n"
                        "tvm error b.json stays\r\n\r\n"
                        "cpu  wrong-value   \"c d\\x0a.json\"  one\\x0acpu error b.json\r\n"
                        "cpu  unsupported   finding:0123456789ab\r\n");
}

static void an_update_keeps_the_verdicts_of_a_flaky_case(void **state) {
    Known known = load(state, "edgewise-known 1\ncpu pass|error a.json says=\"no\" Flaky\n");
    known_change(&known, known_case(&known, "cpu", test_path(state, "a.json")),
                 &(Outcome){VERDICT_TIMEOUT}, &(Pin){0});
    assert_contains(saved(&known), "cpu pass|error|timeout a.json says=\"no\" Flaky\n");
}

static void a_long_message_is_recognized_with_other_numbers(void **state) {
    for (int padding = 130; padding < 160; padding++) {
        const char *start = memset(arena_printf(*state, "%*s", padding, ""), 'x', (size_t)padding);
        Outcome outcome = {
            VERDICT_ERROR, "import",
            arena_printf(*state, "%s cannot take [2, 3, 4] from /a/b.py today", start)};
        KnownEntry entry = {"cpu", known_verdict_bit(VERDICT_ERROR),
                            .says = known_says_for(*state, &outcome)};
        outcome.message = arena_printf(*state, "%s cannot take [70] from /c/b.py today", start);
        assert_true(known_accepts(&entry, &outcome));
        outcome.message = "cannot take [2, 3, 4]";
        assert_false(known_accepts(&entry, &outcome));
    }
}

static void paths_start_at_the_file(void **state) {
    Diagnostic diagnostic;
    assert_ok(folder_make(test_path(state, "far/away"), &diagnostic), &diagnostic);
    assert_int_equal(symlink("far/away", test_path(state, "cases")), 0);
    Known known = known_new(*state, test_path(state, "ci/a.known"), test_path(state, "stored"));
    const char *backend = test_path(state, "mine.py:level=2");
    known_add_case(&known, backend, test_path(state, "cases/a.json"), true,
                   &(Outcome){VERDICT_ERROR, .message = ""}, &(Pin){0}, NULL);
    known_add_case(&known, "cpu", test_path(state, "stored/b.json"), true,
                   &(Outcome){VERDICT_ERROR, .message = ""}, &(Pin){0}, NULL);
    known_add_case(&known, "cpu", test_path(state, "ci/@corpus/b.json"), true,
                   &(Outcome){VERDICT_CRASH, .message = ""}, &(Pin){0}, NULL);
    const char *text = saved(&known);
    assert_contains(text, "\n../mine.py:level=2  error         ../cases/a.json\n");
    assert_contains(text, " @corpus/b.json\n");

    assert_ok(known_load(*state, known.path, test_path(state, "moved"), &known, &diagnostic),
              &diagnostic);
    assert_non_null(known_case(&known, test_path(state, "ci/../mine.py:level=2"),
                               test_path(state, "far/away/a.json")));
    assert_null(known_case(&known, test_path(state, "mine.py"), test_path(state, "cases/a.json")));
    assert_non_null(known_case(&known, "cpu", test_path(state, "moved/b.json")));
    assert_null(known_case(&known, "cpu", test_path(state, "stored/b.json")));
    assert_non_null(known_case(&known, "cpu", test_path(state, "ci/@corpus/b.json")));
}

static void a_finding_is_listed_by_id(void **state) {
    Known known = load(state, "cpu crash finding:0123456789AB\ncpu error missing.json\n");
    assert_non_null(known_finding(&known, "cpu", "0123456789ab"));
    assert_null(known_finding(&known, "cuda", "0123456789ab"));
    assert_null(known_finding(&known, "cpu", "ba9876543210"));
    assert_null(known_finding(&(Known){0}, "cpu", "0123456789ab"));
}

static bool accepts(void **state, const char *fields, const char *digest) {
    Known known = load(state, arena_printf(*state, "cpu wrong-value a.json %s\n", fields));
    return known_accepts(known_case(&known, "cpu", test_path(state, "a.json")),
                         &(Outcome){VERDICT_WRONG_VALUE, .message = "", .digest = digest});
}

static void a_wrong_result_is_accepted_only_as_it_is_pinned(void **state) {
    assert_true(accepts(state, "got=0123456789AB Why", "0123456789ab"));
    assert_true(accepts(state, "got=ba9876543210|0123456789ab fails=int8", "0123456789ab"));
    assert_true(accepts(state, "GOT=Any", DIGEST_ANY));
    assert_false(accepts(state, "got=0123456789ab", "ba9876543210"));
    assert_false(accepts(state, "got=0123456789ab", DIGEST_ANY));
    assert_false(accepts(state, "", "0123456789ab"));
    assert_false(accepts(state, "got=anything but a pin", "0123456789ab"));
    assert_false(accepts(state, "# got=any", "0123456789ab"));
}

static void pinning_keeps_the_reason_and_what_a_person_has_allowed(void **state) {
    Known known = load(state, "edgewise-known 1\ncpu wrong-value a.json got=3 times\n"
                              "cpu wrong-value b.json got=0123456789ab|aaaaaaaaaaaa Two machines\n"
                              "cpu wrong-value c.json got=any Garbage\n");
    for (char name[] = "a.json"; *name <= 'c'; ++*name)
        known_change(&known, known_case(&known, "cpu", test_path(state, name)),
                     &(Outcome){VERDICT_WRONG_SHAPE}, &(Pin){"bbbbbbbbbbbb", .fails = "int8"});
    assert_string_equal(
        saved(&known),
        "edgewise-known 1\ncpu wrong-shape a.json  got=bbbbbbbbbbbb fails=int8 got=3 times\n"
        "cpu wrong-shape b.json  got=0123456789ab|aaaaaaaaaaaa|bbbbbbbbbbbb fails=int8 Two "
        "machines\n"
        "cpu wrong-shape c.json  got=any fails=int8 Garbage\n");
}

static void the_parser_keeps_its_promises_on_damaged_files(void **state) {
    static const char BYTES[] = "\"\\x0#|: \t\r\n\xff\xc2\xa0";
    const char *sample = contents(*state, SAMPLE);
    size_t length = strlen(sample);
    assert_true(parsers_try_known_issues(sample, length));
    Random random = random_seeded(7, 0);
    int accepted = 0, tries = 1000;
    for (int i = 0; i < tries; i++) {
        char *damaged = arena_string(*state, sample, length);
        for (int hits = 0; hits < 3; hits++)
            damaged[random_below(&random, (int)length)] =
                BYTES[random_below(&random, sizeof BYTES)];
        accepted += parsers_try_known_issues(damaged, length);
    }
    assert_in_range(accepted, 1, tries - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(reads_an_entry_however_it_was_saved),
        ARENA_TEST(reads_utf16),
        ARENA_TEST(refuses_a_bad_line_by_its_number),
        ARENA_TEST(an_update_touches_only_its_lines),
        ARENA_TEST(an_update_keeps_the_verdicts_of_a_flaky_case),
        ARENA_TEST(a_long_message_is_recognized_with_other_numbers),
        ARENA_TEST(paths_start_at_the_file),
        ARENA_TEST(a_finding_is_listed_by_id),
        ARENA_TEST(a_wrong_result_is_accepted_only_as_it_is_pinned),
        ARENA_TEST(pinning_keeps_the_reason_and_what_a_person_has_allowed),
        ARENA_TEST(the_parser_keeps_its_promises_on_damaged_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
