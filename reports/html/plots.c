// Findings and coverage over time, as step lines in SVG.
#include <string.h>

#include "reports/html/sections.h"

enum { STEPS = 200, COLOURS = 6, DAY = 24 * 60 * 60 * 1000 };
static const double WIDTH = 440, HEIGHT = 190, LEFT = 52, RIGHT = 10, TOP = 10, BOTTOM = 26;

typedef struct {
    Moment from, to;
} Span;

typedef struct {
    const char *name;
    int64_t changes[STEPS + 1];
} Series;

static void add_change(Series *series, Span span, Moment at, int change) {
    double share = (double)(at - span.from) / (double)(span.to - span.from);
    series->changes[share <= 0 ? 0 : share >= 1 ? STEPS : 1 + (int)(share * (STEPS - 1))] += change;
}

static Span span_of(const Report *report) {
    const History *history = report->history;
    Span span = {history->run_count ? history->runs[0].started : report->now, 0};
    for (int i = 0; i < history->run_count; i++)
        span.to = history->runs[i].ended > span.to ? history->runs[i].ended : span.to;
    for (int i = 0; i < report->catalog->count; i++) {
        const Track *track = &report->catalog->entries[i].track;
        span.from = track->checks[0].at < span.from ? track->checks[0].at : span.from;
        span.to = track_latest(track)->at > span.to ? track_latest(track)->at : span.to;
    }
    span.to = span.to > span.from ? span.to : span.from + 1;
    return span;
}

// An even number of few digits, so that the line half way up has a whole label.
static int64_t round_up(int64_t value) {
    int64_t unit = 1;
    while (value > 10 * unit)
        unit *= 10;
    int64_t top = value > 0 ? (value + unit - 1) / unit * unit : 2;
    return top + top % 2;
}

static int64_t highest(const Series *series, int count) {
    int64_t most = 0;
    for (int i = 0; i < count; i++) {
        int64_t level = 0;
        for (int step = 0; step <= STEPS; step++) {
            level += series[i].changes[step];
            most = level > most ? level : most;
        }
    }
    return most;
}

static double height_of(int64_t level, int64_t top) {
    return HEIGHT - BOTTOM - (HEIGHT - BOTTOM - TOP) * (double)level / (double)top;
}

static const char *axis_label(Arena *arena, Span span, Moment at) {
    const char *text = moment_text(arena, at), *time = strchr(text, 'T');
    if (span.to - span.from >= DAY || !time)
        return markup_date(arena, at);
    return arena_printf(arena, "%.8s UTC", time + 1);
}

static void add_axes(Text *page, Span span, int64_t top) {
    Arena *arena = page->arena;
    for (int line = 0; line <= 2; line++) {
        double y = height_of(top / 2 * line, top);
        markup(page,
               "<path class='rule' d='M%.1f %.1fH%.1f'/><text class='end' x='%.1f' "
               "y='%.1f'>%s</text>\n",
               LEFT, y, WIDTH - RIGHT, LEFT - 6, y + 4, markup_number(arena, top / 2 * line));
    }
    markup(page, "<text x='%.1f' y='%.1f'>%s</text><text class='end' x='%.1f' y='%.1f'>%s</text>\n",
           LEFT, HEIGHT - 8, axis_label(arena, span, span.from), WIDTH - RIGHT, HEIGHT - 8,
           axis_label(arena, span, span.to));
}

// Returns the level at which it ends.
static int64_t add_line(Text *page, const Series *series, int colour, int64_t top) {
    int64_t level = series->changes[0];
    markup(page, "<path class='line c%d' d='M%.1f %.1f", colour, LEFT, height_of(level, top));
    for (int step = 1; step <= STEPS; step++) {
        level += series->changes[step];
        if (series->changes[step] != 0)
            markup(page, "H%.1fV%.1f", LEFT + (WIDTH - LEFT - RIGHT) * step / STEPS,
                   height_of(level, top));
    }
    markup(page, "H%.1f'/>\n", WIDTH - RIGHT);
    return level;
}

static void add_plot(Text *page, const char *title, Span span, const Series *series, int count) {
    int64_t top = round_up(highest(series, count));
    int64_t *ends = ARENA_ARRAY(page->arena, int64_t, count);
    markup(page,
           "<figure class='plot'><h3>%s</h3><svg role='img' aria-label='%s' viewBox='0 0 %.1f "
           "%.1f'>\n",
           title, title, WIDTH, HEIGHT);
    add_axes(page, span, top);
    for (int i = 0; i < count; i++)
        ends[i] = add_line(page, &series[i], i % COLOURS, top);
    markup(page, "</svg><figcaption>");
    for (int i = 0; i < count; i++)
        markup(page, "<span class='key'><i class='swatch c%d'></i> %s: %s</span> ", i % COLOURS,
               series[i].name, markup_number(page->arena, ends[i]));
    markup(page, "</figcaption></figure>\n");
}

static void plot_findings(Text *page, const Catalog *catalog, Span span) {
    Series series[] = {{"found"}, {"open"}};
    for (int i = 0; i < catalog->count; i++) {
        const Track *track = &catalog->entries[i].track;
        add_change(&series[0], span, track->checks[0].at, 1);
        for (const Checkup *check = track->checks; check <= track_latest(track); check++)
            if (check == track->checks || check->fails != check[-1].fails)
                add_change(&series[1], span, check->at, check->fails ? 1 : -1);
    }
    add_plot(page, "Findings", span, series, COUNT_OF(series));
}

static void plot_coverage(Text *page, const Coverage *coverage, Span span) {
    Series *series = ARENA_ARRAY(page->arena, Series, coverage->count);
    for (int i = 0; i < coverage->count; i++) {
        series[i].name = coverage->backends[i].backend;
        for (int cell = 0; cell < MATRIX_CELLS; cell++) {
            const Moment *first = coverage->backends[i].cells[cell].first;
            for (int dtype = 0; dtype < DTYPE_COUNT; dtype++)
                if (first[dtype] > 0)
                    add_change(&series[i], span, first[dtype], 1);
        }
    }
    add_plot(page, "Combinations of operator, edge and dtype covered", span, series,
             coverage->count);
}

void plots_section(Text *page, const Report *report) {
    Span span = span_of(report);
    markup(page, "<section id='progress'><h2>Over time</h2><div class='halves'>\n");
    plot_findings(page, report->catalog, span);
    plot_coverage(page, report->coverage, span);
    markup(page, "</div></section>\n");
}
