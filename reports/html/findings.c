// The list of findings. Each shows its program and its difference, and has the rest folded.
#include <string.h>

#include "corpus/case/case_file.h"
#include "reports/html/sections.h"

enum { LONGEST_TEXT = 100 << 10 };

static void add_tags(Text *page, const Entry *entry) {
    Condition condition = track_condition(&entry->track);
    markup(page, "<span class='tag %s'>%s</span> ", condition_name(condition),
           ranking_condition_words(condition));
    Verdict verdict = entry->finding.outcome.verdict;
    markup(page, "<span class='tag %s'>%s</span> ", ranking_loudness(verdict),
           verdict_name(verdict));
    if (entry->finding.planted)
        markup(page, "<span class='tag planted'>planted</span> ");
    if (entry->finding.outcome.flaky)
        markup(page, "<span class='tag'>flaky</span> ");
    markup(page, "<span class='backend'>%s</span> ", entry->finding.backend);
}

void findings_link(Text *page, const Entry *entry) {
    markup(page, "<li>");
    add_tags(page, entry);
    markup(page, "<a href='#%s'>%s</a></li>\n", entry->track.id, entry->finding.signature.title);
}

static void add_fact(Text *page, const char *name, const char *value) {
    if (value)
        markup(page, "<dt>%s</dt><dd>%s</dd>\n", name, value);
}

static void add_history(Text *page, const Track *track) {
    Arena *arena = page->arena;
    for (int i = 0; i < track->check_count; i++) {
        const Checkup *check = &track->checks[i];
        bool turns = i == 0 || check->fails != check[-1].fails;
        const char *what = i == 0  ? "Found"
                           : turns ? (check->fails ? "Came back" : "Fixed")
                                   : (check->fails ? "Last seen" : "Last passed");
        add_fact(page, what,
                 arena_printf(arena, "%s%s%s", markup_date(arena, check->at),
                              *check->version ? ", " : "", check->version));
    }
}

static void add_facts(Text *page, const Entry *entry, const RunRecord *total) {
    Arena *arena = page->arena;
    const Finding *finding = &entry->finding;
    const char *layer = finding->outcome.layer;
    markup(page, "<dl>\n");
    add_fact(page, "Phase", finding->outcome.phase);
    if (layer && strcmp(layer, LAYER_UNOPTIMIZED) == 0)
        add_fact(page, "Guilty pass", "none: it fails with every optional pass off");
    else
        add_fact(page, "Guilty pass or layer", layer);
    add_fact(page, "Culprit", finding->outcome.culprit);
    add_fact(page, "Count", markup_amount(arena, entry_hits(entry, &total->hits), "failing case"));
    if (finding->outcome.flaky)
        add_fact(
            page, "Flaky",
            arena_printf(arena, "%d of %d reruns failed", finding->repeats, finding->attempts));
    add_history(page, &entry->track);
    for (int i = 0; i < finding->aliases.count; i++)
        add_fact(page, "Former id", finding->aliases.lines[i]);
    markup(page, "</dl>\n");
}

static void add_folded_text(Text *page, const char *name, const char *text) {
    markup(page, "<details class='text'><summary>%s</summary>", name);
    if (strlen(text) <= LONGEST_TEXT)
        markup_code(page, text, true);
    else
        markup(page, "<p class='faint'>Too long for this page; it is in the finding's file.</p>");
    markup(page, "</details>\n");
}

static void add_reproduction(Text *page, const Entry *entry, const Handout *handout) {
    const Finding *finding = &entry->finding;
    for (int i = 0; i < handout->commands.count; i += 2) {
        markup(page, "<h4>%s</h4>", handout->commands.lines[i]);
        markup_code(page, handout->commands.lines[i + 1], true);
    }
    if (finding->script)
        add_folded_text(page, "Script that runs without edgewise", finding->script);
    Case bare = entry->subject;
    finding_detach(page->arena, &bare);
    add_folded_text(page, "Case file", case_encode(page->arena, &bare));
    for (int i = 0; i < finding->texts.count; i += 2)
        add_folded_text(page, finding->texts.lines[i], finding->texts.lines[i + 1]);
}

static void add_more(Text *page, const Entry *entry, const Handout *handout, const RunRecord *total,
                     bool with_message) {
    const Contrast *contrast = entry->finding.contrast;
    int run = contrast && contrast->run < entry->subject.run_count ? contrast->run : 0;
    markup(page, "<details class='more'><summary>%s, graph, history and commands</summary>\n",
           with_message ? "Whole message, inputs" : "Inputs");
    if (with_message) {
        markup(page, "<div class='message'><h4>Message</h4>");
        markup_code(page, entry->finding.outcome.message, true);
        markup(page, "</div>");
    }
    markup(page, "<div class='halves'><div>");
    tensors_add(page, entry, run);
    add_facts(page, entry, total);
    markup(page, "</div><div><h4>Graph, with the shapes of run %d</h4>", run + 1);
    if (!drawing_add(page, &entry->subject, run))
        markup(page, "<p class='faint'>Too large to draw.</p>");
    markup(page, "</div></div>\n");
    add_reproduction(page, entry, handout);
    markup(page, "</details>");
}

static void add_heading(Text *page, const Entry *entry, int rank) {
    for (int i = 0; i < entry->finding.aliases.count; i++)
        markup(page, "<span id='%s'></span>", entry->finding.aliases.lines[i]);
    markup(page, "<div class='tags'>");
    add_tags(page, entry);
    markup(page, "<a class='id' href='#%s'>%s</a></div>\n", entry->track.id, entry->track.id);
    markup(page, "<h3><span class='rank'>%d.</span> <span class='title'>%s</span></h3>\n", rank,
           entry->finding.signature.title);
    if (entry->finding.planted)
        markup(page, "<p class='note'>Planted by <code>--inject %s</code>: not a real bug.</p>\n",
               entry->finding.planted);
}

static void add_finding(Text *page, const Entry *entry, int rank, const Handout *handout,
                        const RunRecord *total) {
    markup(page, "<article class='finding' id='%s' tabindex='-1'", entry->track.id);
    filters_add_attributes(page, entry);
    markup(page, ">");
    add_heading(page, entry, rank);
    markup(page, "<div class='halves glance'><div><h4>%s</h4>",
           entry->finding.reduced ? "Reduced program" : "Program, not fully reduced");
    markup_code(page, handout->program, true);
    markup(page, "</div><div>");
    bool has_whole_message = difference_add(page, &entry->finding);
    markup(page, "</div></div>\n");
    add_more(page, entry, handout, total, !has_whole_message);
    markup(page, "</article>\n");
}

void findings_section(Text *page, const Report *report) {
    const Catalog *catalog = report->catalog;
    const Entry **order = ranking_order(page->arena, catalog);
    RunRecord total = history_sum(page->arena, report->history, 0);
    markup(page, "<section id='findings'><h2>Findings</h2>\n");
    if (catalog->count == 0) {
        markup(page, "<p class='faint'>None.</p>\n");
    } else {
        markup(page, "<p class='faint'>New before old, and silent wrong results before crashes, "
                     "timeouts and errors.</p>\n");
        filters_add(page, order, catalog->count);
    }
    for (int i = 0; i < catalog->count; i++)
        add_finding(page, order[i], i + 1, &report->handouts[order[i] - catalog->entries], &total);
    markup(page, "</section>\n");
}
