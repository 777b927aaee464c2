// Writes JUnit XML: one suite, and a test case for each result.
#include "reports/junit.h"

#include <string.h>

#include "reports/escape.h"

static bool is_error(const Result *result) {
    return !result->backend || result->outcome.verdict == VERDICT_INTERNAL;
}

static bool is_failure(const Result *result) {
    return !is_error(result) && result->outcome.verdict != VERDICT_PASS;
}

static void add_problem(Text *xml, const Result *result) {
    Arena *arena = xml->arena;
    const char *element = is_error(result) ? "error" : "failure";
    const char *type = result->backend ? verdict_name(result->outcome.verdict) : "not-judged";
    const char *message = escape_xml(arena, result->outcome.message);
    text_printf(xml, "      <%s type=\"%s\" message=\"%.*s\">%s</%s>\n", element, type,
                (int)strcspn(message, "\n"), message, message, element);
}

static void add_case(Text *xml, const Result *result) {
    Arena *arena = xml->arena;
    const char *group = result->backend ? result->backend : "edgewise";
    if (result->planted)
        group = arena_printf(arena, "%s (planted: %s)", group, result->planted);
    text_printf(xml, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\"",
                escape_xml(arena, group), escape_xml(arena, result->path), result->seconds);
    if (!is_error(result) && !is_failure(result)) {
        text_add(xml, "/>\n");
        return;
    }
    text_add(xml, ">\n");
    add_problem(xml, result);
    text_add(xml, "    </testcase>\n");
}

const char *junit_report(Arena *arena, const Result *results, int count) {
    int failures = 0, errors = 0;
    double seconds = 0;
    for (int i = 0; i < count; i++) {
        failures += is_failure(&results[i]);
        errors += is_error(&results[i]);
        seconds += results[i].seconds;
    }
    const char *totals =
        arena_printf(arena, "tests=\"%d\" failures=\"%d\" errors=\"%d\" time=\"%.3f\"", count,
                     failures, errors, seconds);
    Text xml = {arena};
    text_add(&xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    text_printf(&xml, "<testsuites %s>\n  <testsuite name=\"edgewise gate\" %s>\n", totals, totals);
    for (int i = 0; i < count; i++)
        add_case(&xml, &results[i]);
    text_add(&xml, "  </testsuite>\n</testsuites>\n");
    return text_string(&xml);
}
