// The top of the report: what is new, and anything that makes a quiet night less reassuring.
#include "reports/html/sections.h"

typedef struct {
    int count;
    const Entry *first; // by rank
} Group;

typedef struct {
    Group news[NEWS_COUNT];
    Group open, fixed; // of those without news
    int planted;       // of those with
} Summary;

static Summary summarize(Arena *arena, const Catalog *catalog) {
    const Entry **order = ranking_order(arena, catalog);
    Summary summary = {0};
    for (int i = 0; i < catalog->count; i++) {
        const Entry *entry = order[i];
        News news = entry->track.news;
        Group *group = news != NEWS_NONE               ? &summary.news[news]
                       : track_is_fixed(&entry->track) ? &summary.fixed
                                                       : &summary.open;
        if (group->count++ == 0)
            group->first = entry;
        summary.planted += news != NEWS_NONE && entry->finding.planted;
    }
    return summary;
}

static void add_headline(Text *page, const Summary *summary, const RunRecord *night, bool dated,
                         int queued) {
    Arena *arena = page->arena;
    int found = summary->news[NEWS_FOUND].count, back = summary->news[NEWS_BACK].count;
    if (found > 0 && back > 0)
        markup(page, "<h1 class='bad'>%s, and %d came back</h1>\n",
               markup_amount(arena, found, "new finding"), back);
    else if (found > 0)
        markup(page, "<h1 class='bad'>%s</h1>\n", markup_amount(arena, found, "new finding"));
    else if (back > 0)
        markup(page, "<h1 class='bad'>%s came back</h1>\n", markup_amount(arena, back, "finding"));
    else if (queued > 0)
        markup(page, "<h1 class='warn'>%s not yet triaged</h1>\n",
               markup_amount(arena, queued, "failure"));
    else if (!dated)
        markup(page, "<h1>%s</h1>\n", markup_amount(arena, summary->open.count, "open finding"));
    else if (night->verdicts[VERDICT_PASS] == 0)
        markup(page, "<h1 class='warn'>Nothing new, but no case passed</h1>\n");
    else
        markup(page, "<h1 class='good'>Nothing new</h1>\n");
}

static const char *backends_of_night(Arena *arena, const History *history) {
    Counts backends = {0};
    for (int i = 0; i < history->run_count; i++)
        for (int at = 0; at < history->runs[i].backend_count; at++)
            if (history->runs[i].started >= history->since)
                counts_add(arena, &backends, (Counted){history->runs[i].backends[at].backend});
    Text text = {arena};
    for (int i = 0; i < backends.count; i++)
        text_printf(&text, "%s%s", i ? ", " : " on ", backends.items[i].name);
    return text_string(&text);
}

static void add_warnings(Text *page, const Report *report, const Summary *summary,
                         const RunRecord *night) {
    Arena *arena = page->arena;
    const History *history = report->history;
    int unfinished = 0;
    for (int i = 0; i < history->run_count; i++)
        unfinished += history->runs[i].started >= history->since && !history->runs[i].finished;
    if (summary->planted > 0)
        markup(page,
               "<p class='note'>Planted with <code>--inject</code>, and no real bug: %d of "
               "these.</p>\n",
               summary->planted);
    if (report->queued > 0)
        markup(page,
               "<p class='note'>The queue has %s, which may be further bugs. <code>edgewise "
               "triage</code> works it off.</p>\n",
               markup_amount(arena, report->queued, "failure"));
    if (unfinished > 0)
        markup(page,
               "<p class='note'>%s did not finish: still under way, killed, or stopped by "
               "an error.</p>\n",
               markup_amount(arena, unfinished, "run"));
    if (night->verdicts[VERDICT_INTERNAL] > 0)
        markup(page, "<p class='note'>edgewise itself failed on %s.</p>\n",
               markup_amount(arena, night->verdicts[VERDICT_INTERNAL], "case"));
    for (int i = 0; i < report->unreadable.count; i++)
        markup(page, "<p class='note'>Left out: %s</p>\n", report->unreadable.lines[i]);
}

static void add_figure(Text *page, const char *kind, Group group, const char *label) {
    const char *count = markup_number(page->arena, group.count);
    if (group.first)
        markup(page, "<a class='figure %s' href='#%s'><b>%s</b>%s</a>", kind, group.first->track.id,
               count, label);
    else
        markup(page, "<div class='figure'><b>%s</b>%s</div>", count, label);
}

void answer_section(Text *page, const Report *report) {
    Arena *arena = page->arena;
    const History *history = report->history;
    Summary summary = summarize(arena, report->catalog);
    RunRecord night = history_sum(arena, history, history->since);
    markup(page, "<section id='answer'>\n");
    add_headline(page, &summary, &night, history->since > 0, report->queued);
    if (history->since > 0)
        markup(page, "<p class='lead'>Since %s: %s%s.</p>\n", markup_date(arena, history->since),
               markup_amount(arena, night.cases, "case"), backends_of_night(arena, history));
    else
        markup(page, "<p class='lead'>The folder has no dated run yet, so nothing can be told as "
                     "new.</p>\n");
    add_warnings(page, report, &summary, &night);
    markup(page, "<div class='figures'>");
    add_figure(page, "bad", summary.news[NEWS_FOUND], "new");
    add_figure(page, "bad", summary.news[NEWS_BACK], "came back");
    add_figure(page, "warn", summary.open, "still open");
    add_figure(page, "good", summary.news[NEWS_FIXED], "newly fixed");
    add_figure(page, "", summary.fixed, "fixed before");
    markup(page, "<div class='figure'><b>%s</b>cases in all</div>",
           markup_number(arena, history_sum(arena, history, 0).cases));
    markup(page, "</div>\n</section>\n");
}
