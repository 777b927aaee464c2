// Whatever comes from a case, a compiler or the known-issues file goes in as code, where no
// dialect of Markdown finds markup.
#include "reports/job_summary.h"

#include <string.h>

#include "reports/escape.h"
#include "reports/known_failure.h"

enum { SECTION_BYTES = 200 * 1000, LONGEST_TEXT = 2000 };

static const char *shortened(Arena *arena, const char *text) {
    return strlen(text) > LONGEST_TEXT ? arena_printf(arena, "%.*s...", LONGEST_TEXT, text) : text;
}

static const char *code(Arena *arena, const char *text) {
    return escape_markdown_code(arena, shortened(arena, text));
}

static void add_block(Text *page, const char *language, const char *text) {
    if (text)
        text_printf(page, "\n%s", escape_markdown_block(page->arena, language, text));
}

static bool is_plain_link(const char *link) {
    for (const unsigned char *at = (const unsigned char *)link; *at; at++)
        if (*at <= ' ' || *at > '~' || strchr("<>`\"\\", *at) ||
            text_starts_ci_tag((const char *)at))
            return false;
    return strlen(link) <= LONGEST_TEXT;
}

static void add_headline(Text *page, const Check *check) {
    Arena *arena = page->arena;
    const Result *result = &check->result;
    text_add(page, code(arena, check_name(arena, check)));
    if (result->backend)
        text_printf(page, " on %s", code(arena, result->backend));
    if (result->planted)
        text_printf(page, " with the planted fault %s", code(arena, result->planted));
    if (check->standing != STANDING_TROUBLE)
        text_printf(page, ": %s", code(arena, check_remark(arena, check)));
    const KnownEntry *entry = check->entry;
    if (entry && known_reason(entry))
        text_printf(page, "; %s", code(arena, known_reason(entry)));
    if (entry && entry->link && is_plain_link(entry->link))
        text_printf(page, " <%s>", entry->link);
    else if (entry && entry->link)
        text_printf(page, " %s", code(arena, entry->link));
    text_add(page, "\n");
}

static void add_failure(Text *page, const Check *check) {
    const char *message = check->result.outcome.message;
    text_printf(page, "\n**%s** ", standing_name(check->standing));
    add_headline(page, check);
    add_block(page, "python", check->program ? shortened(page->arena, check->program) : NULL);
    add_block(page, "text", message ? shortened(page->arena, message) : NULL);
    add_block(page, "sh", check->replay);
}

static void add_known(Text *page, const Check *check) {
    text_add(page, "- ");
    add_headline(page, check);
}

static void add_section(Text *page, const Decision *decision, bool known) {
    size_t end = page->length + SECTION_BYTES;
    int left_out = 0;
    for (const Check *check = decision->checks; check < decision->checks + decision->count;
         check++) {
        if (known ? check->standing != STANDING_KNOWN : standing_is_fine(check->standing))
            continue;
        if (page->length > end)
            left_out++;
        else
            known ? add_known(page, check) : add_failure(page, check);
    }
    if (left_out > 0)
        text_printf(page, "\nAnd %d more: `--junit` and `--json` list them all.\n", left_out);
}

const char *job_summary(Arena *arena, const Decision *decision) {
    Text page = {arena};
    const char *tally = decision_tally(arena, decision);
    text_printf(&page, "## edgewise gate %s%s%s\n\n",
                decision_passes(decision) ? "passed" : "FAILED", *tally ? ": " : "", tally);
    for (int i = 0; i < decision->summary.count; i++)
        text_printf(&page, "- %s\n", decision->summary.lines[i]);
    add_section(&page, decision, false);
    if (decision_count(decision, STANDING_KNOWN) > 0) {
        text_add(&page, "\n<details><summary>Known issues</summary>\n\n");
        add_section(&page, decision, true);
        text_add(&page, "\n</details>\n");
    }
    return text_string(&page);
}
