// The status line.
#include "harness/status.h"

#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "harness/console.h"
#include "reports/escape.h"

// A log gets lines at first often, then as time doubles, then every few minutes.
static const double SHORTEST_GAP_SECONDS = 2, LONGEST_GAP_SECONDS = 300;
enum { USUAL_WIDTH = 80 };

void status_clear(Status *status) {
    if (status->drawn)
        fputs("\r\033[K", stderr);
    status->drawn = false;
}

static void announce(Status *status, Arena *scratch, const Sighting *sighting) {
    const Folder *folder = status->campaign->folder;
    Case subject;
    Finding finding;
    Diagnostic unreadable; // the summary will say so
    if (!folder_load_finding(scratch, folder, sighting->id, &subject, &finding, &unreadable))
        return;
    status_clear(status);
    console_styled(stderr, STYLE_BAD, "%s %s%s", sighting->is_new ? "found" : "found again",
                   sighting->id, finding.planted ? " (planted)" : "");
    console_print(stderr, " on %s: %s\n", finding.backend,
                  escape_line(scratch, finding.signature.title));
}

static const char *clock_text(Arena *arena, double seconds) {
    long long whole = (long long)seconds;
    return whole < 3600 ? arena_printf(arena, "%lld:%02lld", whole / 60, whole % 60)
                        : arena_printf(arena, "%lld:%02lld:%02lld", whole / 3600, whole / 60 % 60,
                                       whole % 60);
}

static const char *describe(Arena *arena, const Plan *plan, const Tally *tally) {
    Text line = {arena};
    text_add(&line, clock_text(arena, tally->seconds));
    if (plan->seconds > 0)
        text_printf(&line, " of %s", clock_text(arena, ceil(plan->seconds)));
    text_printf(&line, " | %s, %.0f/s | %s", console_amount(arena, tally->checkpoint.cases, "case"),
                (double)tally->checkpoint.cases / tally->seconds,
                console_amount(arena, tally->checkpoint.sighting_count, "finding"));
    if (tally->reducing)
        text_printf(&line, ", reducing %d", tally->reducing);
    text_printf(&line, " | %s", console_tally(arena, tally->verdicts));
    return text_string(&line);
}

static int terminal_width(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_WIDTH;
}

void status_update(Status *status, Arena *scratch, const Tally *tally) {
    while (status->announced < tally->checkpoint.sighting_count)
        announce(status, scratch, &tally->checkpoint.sightings[status->announced++]);
    const char *line = describe(scratch, status->campaign->plan, tally);
    double gap = fmin(fmax(status->logged, SHORTEST_GAP_SECONDS), LONGEST_GAP_SECONDS);
    if (console_is_live(stderr)) {
        fprintf(stderr, "\r%.*s\033[K", terminal_width() - 1, line);
        status->drawn = true;
    } else if (tally->seconds >= status->logged + gap) {
        fprintf(stderr, "%s\n", line);
        status->logged = tally->seconds;
    }
}
