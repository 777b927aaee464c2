// The page's frame, and its table of runs.
#include "reports/html/report.h"

#include "reports/html/sections.h"

// The assembler reads these; report.mk tells make so.
#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection");        \
    extern const char name[] __attribute__((visibility("hidden"))) // NOLINT(*-macro-parentheses)
EMBED(report_style, "reports/html/report.css");
EMBED(report_script, "reports/html/report.js");
EMBED(filters_script, "reports/html/filters.js");

enum { RUNS_SHOWN = 30 };

static void add_head(Text *page, const Report *report) {
    markup(page,
           "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
           "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
           "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; "
           "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
           "<title>edgewise: %s</title>\n<style>\n",
           report->name);
    text_add(page, report_style);
    markup(page,
           "</style></head><body>\n<header><span><b>edgewise</b> %s</span><nav>"
           "<a href='#findings'>Findings</a> <a href='#progress'>Over time</a> "
           "<a href='#reach'>Reach</a> "
           "<a href='#conformance'>Conformance</a> <a href='#unsupported'>Unsupported</a> "
           "<a href='#runs'>Runs</a></nav></header>\n<main>\n",
           report->name);
}

static void add_verdicts(Text *page, const int64_t verdicts[VERDICT_COUNT]) {
    const char *separator = "";
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (verdicts[verdict] == 0)
            continue;
        markup(page, "%s%s %s", separator, markup_number(page->arena, verdicts[verdict]),
               verdict_name((Verdict)verdict));
        separator = ", ";
    }
}

static void add_run(Text *page, const RunRecord *run) {
    Arena *arena = page->arena;
    markup(page, "<tr><td>%s<div class='faint'>", markup_date(arena, run->started));
    if (run->edgewise)
        markup(page, "%s s%s; %s", markup_number(arena, (run->milliseconds + 999) / 1000),
               run->finished ? "" : ", unfinished", run->stream ? run->stream : "");
    else
        markup(page, "all runs until then");
    markup(page, "</div></td><td class='number'>%s</td><td>", markup_number(arena, run->cases));
    for (int i = 0; i < run->backend_count; i++) {
        markup(page, "<div><span class='backend'>%s</span> ", run->backends[i].backend);
        add_verdicts(page, run->backends[i].verdicts);
        markup(page, " <span class='faint'>%s</span></div>", run->backends[i].version);
    }
    if (run->planted)
        markup(page, "<span class='tag planted'>planted</span> %s", run->planted);
    markup(page, "</td></tr>\n");
}

static void add_runs(Text *page, const History *history) {
    markup(page, "<section id='runs'><h2>Runs</h2><table class='list'><tr><th>Began</th>"
                 "<th class='number'>Cases</th><th>Verdicts</th></tr>\n");
    for (int age = 0; age < history->run_count && age < RUNS_SHOWN; age++)
        add_run(page, &history->runs[history->run_count - 1 - age]);
    markup(page, "</table>");
    if (history->run_count > RUNS_SHOWN)
        markup(page, "<p class='faint'>And earlier ones.</p>");
    markup(page, "</section>\n");
}

const char *report_html(Arena *arena, const Report *report) {
    Text page = {arena};
    add_head(&page, report);
    answer_section(&page, report);
    findings_section(&page, report);
    plots_section(&page, report);
    reach_section(&page, report);
    conformance_section(&page, report);
    add_runs(&page, report->history);
    markup(&page, "</main><footer>Written %s by edgewise %s</footer>\n<script>\n",
           markup_date(arena, report->now), report->version);
    text_add(&page, report_script);
    text_add(&page, filters_script);
    markup(&page, "</script></body></html>\n");
    return text_string(&page);
}
