// What the campaign has reached of each backend, and what it never has.
#include <string.h>

#include "reports/html/sections.h"

static void add_reached(Text *page, const ReachKind *kind) {
    markup(page, "<h4>Reached, with the number of cases</h4><ul class='names'>");
    for (int i = 0; i < kind->reached; i++)
        markup(page, "<li><code>%s</code> <span class='faint'>%s</span></li>",
               kind->rewrites[i].name, markup_number(page->arena, kind->rewrites[i].cases));
    markup(page, "</ul>\n");
}

// They come sorted by their reason, and a gap has none.
static void add_unreached(Text *page, const ReachKind *kind) {
    for (int i = kind->reached; i < kind->count;) {
        const char *reason = kind->rewrites[i].out_of_scope;
        markup(page, "<h4>Never reached, %s%s</h4><ul class='names'>",
               *reason ? "out of scope: " : "gaps", reason);
        for (; i < kind->count && strcmp(kind->rewrites[i].out_of_scope, reason) == 0; i++)
            markup(page, "<li><code>%s</code></li>", kind->rewrites[i].name);
        markup(page, "</ul>\n");
    }
}

static void add_kind(Text *page, const ReachKind *kind) {
    markup(page,
           "<details class='sheet'><summary><h3>%s</h3> %d of %d reached, %d out of scope, "
           "<span class='%s'>%s</span></summary>\n",
           kind->kind, kind->reached, kind->count, kind->count - kind->reached - kind->gaps,
           kind->gaps ? "warn" : "good", markup_amount(page->arena, kind->gaps, "gap"));
    if (kind->reached > 0)
        add_reached(page, kind);
    add_unreached(page, kind);
    markup(page, "</details>\n");
}

static void add_backend(Text *page, const Reach *reach) {
    Arena *arena = page->arena;
    markup(page, "<p><span class='backend'>%s</span> %s", reach->backend,
           markup_amount(arena, reach->cases, "case"));
    if (reach->compiled)
        markup(page, ", at %s compiles or exports a case",
               arena_printf(arena, "%.2f", reach_compiles_per_case(reach)));
    markup(page, "%s.</p>\n", reach->count ? "" : "; it reports no rewrites");
    ReachKind *kinds;
    for (int i = 0, count = reach_kinds(arena, reach, &kinds); i < count; i++)
        add_kind(page, &kinds[i]);
}

void reach_section(Text *page, const Report *report) {
    markup(page, "<section id='reach'><h2>Reach</h2>\n");
    if (report->reach_count == 0)
        markup(page, "<p class='faint'>No backend has reported its rewrites.</p>\n");
    for (int i = 0; i < report->reach_count; i++)
        add_backend(page, &report->reaches[i]);
    markup(page, "</section>\n");
}
