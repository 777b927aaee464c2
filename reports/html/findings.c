// Each finding in full.
#include <stdlib.h>
#include <string.h>

#include "corpus/case/aliases.h"
#include "corpus/case/case_file.h"
#include "reports/html/sections.h"

enum { WIDEST_ROW = 16, MOST_INPUTS_SHOWN = 8, LONGEST_TEXT = 100 << 10 };

static const char *const CONDITION_WORDS[CONDITION_COUNT] = {"new", "came back", "open", "fixed"};

static int compare_urgency(const void *one, const void *other) {
    const Entry *a = *(const Entry *const *)one, *b = *(const Entry *const *)other;
    const int64_t gaps[] = {
        (int)track_condition(&a->track) - (int)track_condition(&b->track),
        (a->finding.planted != NULL) - (b->finding.planted != NULL),
        // Nobody notices a wrong result by themselves.
        verdict_is_wrong_result(b->finding.outcome.verdict) -
            verdict_is_wrong_result(a->finding.outcome.verdict),
        track_last_turn(&b->track)->at - track_last_turn(&a->track)->at,
        strcmp(a->track.id, b->track.id),
    };
    for (int i = 0; i < COUNT_OF(gaps); i++)
        if (gaps[i] != 0)
            return gaps[i] < 0 ? -1 : 1;
    return 0;
}

const Entry **findings_in_order(Arena *arena, const Catalog *catalog) {
    const Entry **order = ARENA_ARRAY(arena, const Entry *, catalog->count);
    for (int i = 0; i < catalog->count; i++)
        order[i] = &catalog->entries[i];
    qsort(order, (size_t)catalog->count, sizeof *order, compare_urgency);
    return order;
}

static void add_tags(Text *page, const Entry *entry) {
    Condition condition = track_condition(&entry->track);
    markup(page, "<span class='tag %s'>%s</span> ", condition_name(condition),
           CONDITION_WORDS[condition]);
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

// `wrong` may be NULL.
static void add_tensor(Text *page, const char *label, const ContrastSide *side, int64_t first,
                       const bool *wrong, bool type_is_wrong) {
    Arena *arena = page->arena;
    const Lines *elements = &side->elements;
    int columns = side->row_length < WIDEST_ROW ? (int)side->row_length : WIDEST_ROW;
    markup(page, "<figure class='tensor'><figcaption>%s <code class='%s'>%s</code></figcaption>",
           label, type_is_wrong ? "wrong" : "", side->type);
    markup(page, "<div class='scroll'><table><tr>");
    for (int i = 0, in_row = 0; i < elements->count; i++, in_row++) {
        if (i > 0 &&
            (in_row == columns || (side->row_length && (first + i) % side->row_length == 0))) {
            markup(page, "</tr><tr>");
            in_row = 0;
        }
        if (wrong && wrong[i])
            markup(page, "<td><mark>%s</mark></td>", elements->lines[i]);
        else
            markup(page, "<td>%s</td>", elements->lines[i]);
    }
    markup(page, "</tr></table></div>");
    if (side->count == 0)
        markup(page, "<p class='faint'>no elements</p>");
    else if (elements->count < side->count)
        markup(page, "<p class='faint'>%d of %s, from position %s</p>", elements->count,
               markup_amount(arena, side->count, "element"), markup_number(arena, first));
    markup(page, "</figure>\n");
}

static void add_inputs(Text *page, const Case *subject, int run) {
    const Program *program = &subject->program;
    if (program->input_count == 0)
        return;
    markup(page, "<h4>Inputs of run %d of %d</h4><div class='tensors'>", run + 1,
           subject->run_count);
    for (int i = 0; i < program->input_count && i < MOST_INPUTS_SHOWN; i++) {
        ContrastSide side = contrast_side(page->arena, &subject->runs[run].inputs[i], 0);
        const char *name = program_input_name(program, i);
        Alias alias = run_alias(&subject->runs[run], i);
        if (alias.kind != ALIAS_NONE)
            name = arena_printf(page->arena, "%s, which is %s", name,
                                alias_text(page->arena, program, alias));
        add_tensor(page, name, &side, 0, NULL, false);
    }
    if (program->input_count > MOST_INPUTS_SHOWN)
        markup(page, "<p class='faint'>and %d more</p>", program->input_count - MOST_INPUTS_SHOWN);
    markup(page, "</div>\n");
}

static void add_difference(Text *page, const Entry *entry, int run) {
    const Contrast *contrast = entry->finding.contrast;
    const Run *stored = &entry->subject.runs[run];
    if (contrast) {
        bool types_differ = strcmp(contrast->expected.type, contrast->got.type) != 0;
        markup(page, "<h4>Difference in %s</h4><div class='tensors contrast'>", contrast->tensor);
        add_tensor(page, "Expected", &contrast->expected, contrast->first, contrast->wrong, false);
        add_tensor(page, "Got", &contrast->got, contrast->first, contrast->wrong, types_differ);
        markup(page, "</div>\n");
    } else if (stored->outputs) {
        markup(page, "<h4>Expected</h4><div class='tensors'>");
        for (int i = 0; i < stored->output_count && i < MOST_INPUTS_SHOWN; i++) {
            ContrastSide side = contrast_side(page->arena, &stored->outputs[i], 0);
            add_tensor(page, arena_printf(page->arena, "output %d", i + 1), &side, 0, NULL, false);
        }
        markup(page, "</div>\n");
    }
    markup(page, "<h4>%s</h4>", contrast ? "Message" : "Got");
    markup_code(page, entry->finding.outcome.message, false);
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
    add_fact(page, "Verdict", verdict_name(finding->outcome.verdict));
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
    markup(page, "<dt>Id</dt><dd><code>%s</code>", entry->track.id);
    for (int i = 0; i < finding->aliases.count; i++)
        markup(page, "%s <code id='%s'>%s</code>", i ? "," : ", formerly",
               finding->aliases.lines[i], finding->aliases.lines[i]);
    markup(page, "</dd></dl>\n");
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

static void add_finding(Text *page, const Entry *entry, const Handout *handout,
                        const RunRecord *total, bool unfolded) {
    const Finding *finding = &entry->finding;
    const Case *subject = &entry->subject;
    int run = finding->contrast && finding->contrast->run < subject->run_count
                  ? finding->contrast->run
                  : 0;
    markup(page, "<details class='finding' id='%s'%s><summary>", entry->track.id,
           unfolded ? " open" : "");
    add_tags(page, entry);
    markup(page, "<h3>%s</h3></summary>\n", finding->signature.title);
    if (finding->planted)
        markup(page, "<p class='note'>Planted by <code>--inject %s</code>: not a real bug.</p>\n",
               finding->planted);
    markup(page, "<div class='halves'><div><h4>%s</h4>",
           finding->reduced ? "Reduced program" : "Program, not fully reduced");
    markup_code(page, handout->program, true);
    add_inputs(page, subject, run);
    add_difference(page, entry, run);
    markup(page, "</div><div><h4>Graph, with the shapes of run %d</h4>", run + 1);
    if (!drawing_add(page, subject, run))
        markup(page, "<p class='faint'>Too large to draw.</p>");
    add_facts(page, entry, total);
    markup(page, "</div></div>\n");
    add_reproduction(page, entry, handout);
    markup(page, "</details>\n");
}

void findings_section(Text *page, const Report *report) {
    const Catalog *catalog = report->catalog;
    const Entry **order = findings_in_order(page->arena, catalog);
    RunRecord total = history_sum(page->arena, report->history, 0);
    markup(page, "<section id='findings'><h2>Findings</h2>\n");
    if (catalog->count == 0)
        markup(page, "<p class='faint'>None.</p>\n");
    for (int i = 0; i < catalog->count; i++) {
        Condition condition = track_condition(&order[i]->track);
        add_finding(page, order[i], &report->handouts[order[i] - catalog->entries], &total,
                    condition < CONDITION_OPEN || (i == 0 && condition == CONDITION_OPEN));
    }
    markup(page, "</section>\n");
}
