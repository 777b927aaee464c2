// Other people's text on a terminal, in JSON, in XML and in a shell command.
#include "reports/document.h"
#include "reports/escape.h"
#include "reports/junit.h"
#include "tests/support/testing.h"

#define REPLACED "\xef\xbf\xbd"

static void only_valid_utf8_is_kept(void **state) {
    assert_string_equal(escape_utf8(*state, "é € 😀 \033"), "é € 😀 \033");
    assert_string_equal(escape_utf8(*state, "caf\xe9!"), "caf" REPLACED "!");
    assert_string_equal(escape_utf8(*state, "\xc0\xaf"), REPLACED REPLACED); // overlong
    assert_string_equal(escape_utf8(*state, "\xed\xa0\x80"),
                        REPLACED REPLACED REPLACED);                         // surrogate
    assert_string_equal(escape_utf8(*state, "\xe2\x82"), REPLACED REPLACED); // cut short
}

static void a_terminal_gets_no_control_characters(void **state) {
    assert_string_equal(escape_terminal(*state, "é\t\033[2J\r\n"), "é\t\\x1b[2J\\x0d\n");
    assert_string_equal(escape_terminal(*state, "\xc2\x9b \xff"), "\\xc2\\x9b \\xff");
    assert_string_equal(escape_line(*state, "a\nb"), "a\\x0ab");
}

static void a_shell_word_is_quoted_when_it_must_be(void **state) {
    assert_string_equal(escape_shell(*state, "build/a-1.json"), "build/a-1.json");
    assert_string_equal(escape_shell(*state, ""), "''");
    assert_string_equal(escape_shell(*state, "a $(b)'s"), "'a $(b)'\\''s'");
    assert_string_equal(escape_shell(*state, "a\n'\\"), "$'a\\x0a\\'\\\\'");
}

static void documents_are_utf8_and_exact(void **state) {
    cJSON *document = cJSON_CreateObject();
    document_set_text(document, "path", "first");
    document_set_text(document, "path", "\xff\"\n");
    document_set_text(document, "absent", NULL);
    document_set_count(document, "count", INT64_MAX);
    assert_string_equal(document_print(*state, document),
                        "{\"path\":\"" REPLACED "\\\"\\n\",\"count\":9223372036854775807}");
    cJSON_Delete(document);
}

static void junit_counts_and_escapes(void **state) {
    const Result results[] = {
        {"a.json", "cpu"},
        {"<b>&.json", "cpu", "a-fault", {VERDICT_CRASH, .message = "\"x\"\033\n]]>"}},
        {"c.json", "cpu", NULL, {VERDICT_INCONCLUSIVE, .message = "why"}},
        {"d.json", NULL, NULL, {VERDICT_INTERNAL, .message = "unreadable"}},
    };
    Check checks[] = {{STANDING_PASSED, results[0]},
                      {STANDING_NEW, results[1]},
                      {STANDING_NEW, results[2]},
                      {STANDING_TROUBLE, results[3]}};
    const char *xml = junit_report(*state, &(Decision){COUNT_OF(checks), checks});
    assert_contains(xml, "tests=\"4\" failures=\"2\" errors=\"1\"");
    assert_contains(xml, "classname=\"cpu (planted: a-fault)\" name=\"&lt;b&gt;&amp;.json\"");
    assert_contains(xml, "<failure type=\"crash\" message=\"&quot;x&quot;\\x1b\">");
    assert_contains(xml, "<error type=\"not-judged\"");
    assert_lacks(xml, "]]>");
}

static void markdown_code_cannot_be_closed_from_within(void **state) {
    assert_string_equal(escape_markdown_code(*state, "x"), "`x`");
    assert_string_equal(escape_markdown_code(*state, "`a``\n# b"), "``` `a``\\x0a# b ```");
    assert_string_equal(escape_markdown_block(*state, "", "```\n<b>"), "````\n```\n<b>\n````\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(markdown_code_cannot_be_closed_from_within),
        ARENA_TEST(only_valid_utf8_is_kept),
        ARENA_TEST(a_terminal_gets_no_control_characters),
        ARENA_TEST(a_shell_word_is_quoted_when_it_must_be),
        ARENA_TEST(documents_are_utf8_and_exact),
        ARENA_TEST(junit_counts_and_escapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
