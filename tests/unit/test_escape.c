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

static void a_log_gets_no_commands(void **state) {
    assert_string_equal(escape_log(*state, "::error::a\n \t::b\r::c"),
                        "\\x3a:error::a\n \t\\x3a:b\\x0d::c");
    assert_string_equal(escape_log(*state, "a\n\u3000\u00a0::b"), "a\n\u3000\u00a0\\x3a:b");
    assert_string_equal(escape_log(*state, "a ###[b] ##vso[c] ##teamcity[d]"),
                        "a #\\x23#[b] \\x23#vso[c] \\x23#teamcity[d]");
    const char *ordinary = "std::vector<int> ::size\n: x[::2] # a\n## b [c] a##b\n";
    assert_string_equal(escape_log(*state, ordinary), ordinary);
}

static void pieces_of_a_line_make_no_command(void **state) {
    static const char *const COMMANDS[] = {"::", "##[", "##vso[", "##teamcity["};
    for (int i = 0; i < COUNT_OF(COMMANDS); i++) {
        const char *line = arena_printf(*state, " %serror", COMMANDS[i]);
        for (size_t first = 0; line[first]; first++) {
            for (size_t second = first; line[second]; second++) {
                Text log = {*state};
                text_add(&log, escape_log(*state, arena_string(*state, line, first)));
                text_add(&log,
                         escape_log(*state, arena_string(*state, line + first, second - first)));
                text_add(&log, escape_log(*state, line + second));
                assert_lacks(text_string(&log), COMMANDS[i]);
            }
        }
    }
}

static void formats_that_have_escapes_keep_their_value_in_a_log(void **state) {
    assert_string_equal(escape_json(*state, "[\"##[a] \xc2\x85 é\"]"),
                        "[\"\\u0023#[a] \\u0085 é\"]");
    assert_string_equal(escape_xml(*state, "::a ##[b"), "&#58;:a &#35;#[b");
    assert_string_equal(escape_shell(*state, "a##[b"), "$'a\\x23#[b'");
    assert_string_equal(escape_shell(*state, "::a"), "$'\\x3a:a'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(markdown_code_cannot_be_closed_from_within),
        ARENA_TEST(only_valid_utf8_is_kept),
        ARENA_TEST(a_terminal_gets_no_control_characters),
        ARENA_TEST(a_shell_word_is_quoted_when_it_must_be),
        ARENA_TEST(documents_are_utf8_and_exact),
        ARENA_TEST(junit_counts_and_escapes),
        ARENA_TEST(a_log_gets_no_commands),
        ARENA_TEST(pieces_of_a_line_make_no_command),
        ARENA_TEST(formats_that_have_escapes_keep_their_value_in_a_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
