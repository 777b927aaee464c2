// Writes JUnit XML: one suite, and a test case for each check.
#include "reports/junit.h"

#include <string.h>

#include "reports/escape.h"

static const char *problem_type(const Check *check) {
    const Result *result = &check->result;
    if (!result->backend)
        return "not-judged";
    return result->outcome.verdict == VERDICT_PASS ? standing_name(check->standing)
                                                   : verdict_name(result->outcome.verdict);
}

static const char *problem_text(Arena *arena, const Check *check) {
    const char *message = check->result.outcome.message;
    bool speaks_for_itself =
        !check->id && (check->standing == STANDING_NEW || check->standing == STANDING_TROUBLE);
    Text text = {arena};
    text_add(&text, speaks_for_itself ? message : check_remark(arena, check));
    if (check->program)
        text_printf(&text, "\n\n%s", check->program);
    if (message && !speaks_for_itself)
        text_printf(&text, "\n%s", message);
    if (check->replay)
        text_printf(&text, "\nReplay: %s", check->replay);
    return text_string(&text);
}

static void add_problem(Text *xml, const Check *check) {
    const char *element = check->standing == STANDING_TROUBLE ? "error" : "failure";
    const char *text = escape_xml(xml->arena, problem_text(xml->arena, check));
    text_printf(xml, "      <%s type=\"%s\" message=\"%.*s\">%s</%s>\n", element,
                problem_type(check), (int)strcspn(text, "\n"), text, text, element);
}

static void add_skip(Text *xml, const Check *check) {
    Arena *arena = xml->arena;
    const char *reason = check_reason(arena, check);
    text_printf(xml, "      <skipped message=\"known %s%s%s\"/>\n",
                verdict_name(check->result.outcome.verdict), *reason ? ": " : "",
                escape_xml(arena, reason));
}

static void add_case(Text *xml, const Check *check) {
    Arena *arena = xml->arena;
    const Result *result = &check->result;
    const char *group = result->backend ? result->backend : "edgewise";
    if (result->planted)
        group = arena_printf(arena, "%s (planted: %s)", group, result->planted);
    text_printf(xml, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\"",
                escape_xml(arena, group), escape_xml(arena, check_name(arena, check)),
                result->seconds);
    if (check->standing == STANDING_PASSED) {
        text_add(xml, "/>\n");
        return;
    }
    text_add(xml, ">\n");
    check->standing == STANDING_KNOWN ? add_skip(xml, check) : add_problem(xml, check);
    text_add(xml, "    </testcase>\n");
}

const char *junit_report(Arena *arena, const Decision *decision) {
    int errors = decision_count(decision, STANDING_TROUBLE);
    int skipped = decision_count(decision, STANDING_KNOWN);
    int failures = decision->count - decision_count(decision, STANDING_PASSED) - errors - skipped;
    double seconds = 0;
    for (int i = 0; i < decision->count; i++)
        seconds += decision->checks[i].result.seconds;
    const char *totals = arena_printf(
        arena, "tests=\"%d\" failures=\"%d\" errors=\"%d\" skipped=\"%d\" time=\"%.3f\"",
        decision->count, failures, errors, skipped, seconds);
    Text xml = {arena};
    text_add(&xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    text_printf(&xml, "<testsuites %s>\n  <testsuite name=\"edgewise gate\" %s>\n", totals, totals);
    for (int i = 0; i < decision->count; i++)
        add_case(&xml, &decision->checks[i]);
    text_add(&xml, "  </testsuite>\n</testsuites>\n");
    return text_string(&xml);
}
